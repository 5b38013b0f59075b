package shop;

public final class Tax {
    private static final long[] BANDS = bands();

    private static long[] bands() { return new long[] {0, 7, 19}; }

    public static long rate(long code) {
        for (int i = 0; i < 1100; i++) {
            code = (code ^ code >>> 29) * 0x9E3779B97F4A7C15L;
        }
        return BANDS[(int) (code >>> 63) + 1];
    }
}
