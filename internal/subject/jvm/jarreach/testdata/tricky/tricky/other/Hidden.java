package tricky.other;

public class Hidden {
    int inner() { return 1; }

    public int outer() { return inner(); }
}
