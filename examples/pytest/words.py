def count_words(text: str) -> int:
    """Returns how many different words a text has."""
    # Put sorted() around the split, and run tare ab HEAD in this folder.
    return len(set(text.split()))
