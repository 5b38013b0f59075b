package shop;

public final class Item implements Comparable<Item> {
    public String name;
    public long cents;

    public Item(String name, long cents) {
        this.name = name;
        this.cents = cents;
    }

    public long cents() { return cents; }

    @Override public int compareTo(Item other) { return Long.compare(cents, other.cents); }

    @Override public String toString() { return name + " at " + cents; }
}
