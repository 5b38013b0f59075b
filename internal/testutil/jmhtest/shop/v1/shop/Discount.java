package shop;

public interface Discount {
    long off(long cents);

    default long apply(long cents) { return cents - off(cents); }

    final class Flat implements Discount {
        @Override public long off(long cents) { return Math.min(cents, 100); }
    }

    final class Tenth implements Discount {
        @Override public long off(long cents) { return cents / 10; }
    }
}
