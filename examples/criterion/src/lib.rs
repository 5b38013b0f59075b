/// Returns how many different words a text has.
pub fn count_words(text: &str) -> usize {
    // Make this a BTreeSet, and run tare ab HEAD in this folder.
    let seen: std::collections::HashSet<&str> = text.split_whitespace().collect();
    seen.len()
}
