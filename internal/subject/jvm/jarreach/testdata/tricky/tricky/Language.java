package tricky;

import java.io.Serializable;
import java.util.function.*;
import org.openjdk.jmh.annotations.*;

@State(Scope.Thread)
public class Language {
    interface Shape {
        int area();

        default int twice() { return half() * 4; }

        private int half() { return area() / 2; }
    }

    static class Square implements Shape { public int area() { return 4; } }
    static class Circle implements Shape { public int area() { return 3; } }
    static class Unmade implements Shape { public int area() { return 0; } }
    static class Cube extends Square { public int area() { return super.area() * 6; } }

    int zero;

    static int leaf(int x) { return x; }

    static int middle(Shape shape) { return leaf(shape.area()); }

    @Benchmark public int levels() { return middle(zero == 0 ? new Square() : new Circle()); }

    @Benchmark public int flows() {
        Shape shape = new Circle();
        int hash = System.identityHashCode(shape);
        shape = new Square();
        return shape.area() + hash;
    }

    @Benchmark public int casts() {
        Object either = zero == 0 ? new Cube() : new Circle();
        Shape shape = (Square) either;
        return shape.area();
    }

    @Benchmark public int defaults() { return new Cube().twice(); }

    @Benchmark public int lambdas() {
        Shape captured = new Circle();
        long wide = zero;
        Supplier<Shape> make = Square::new;
        ToIntFunction<Shape> unbound = Shape::area;
        IntSupplier bound = new Cube()::area;
        UnaryOperator<Integer> boxed = Language::leaf;
        Function<Integer, Integer> wider = boxed;
        Shape own = (Shape & Serializable) () -> (int) wide + captured.area();
        return unbound.applyAsInt(make.get()) + bound.getAsInt() + wider.apply(1) + own.twice();
    }

    static class Box<T> { T get(T given) { return given; } }
    static class ShapeBox extends Box<Shape> { Shape get(Shape given) { return new Circle(); } }

    @Benchmark public int bridges() {
        Box<Shape> box = new ShapeBox();
        return box.get(null).area();
    }

    interface Marked { int MARK = leaf(1); default void mark() {} }
    interface Constants { Shape SHAPE = new Circle(); }
    static class Parent implements Marked { static int first = new Square().area(); }
    static class Child extends Parent implements Constants { static int second = leaf(2); }

    @Benchmark public int initialisers() { return Child.second + Child.SHAPE.area(); }

    static class Named { public String toString() { return "named"; } public int hashCode() { return 1; } public boolean equals(Object o) { return true; } }
    record Pair(Named left, long gap, Object right) {}

    @Benchmark public String concatenation() { return zero + " " + new Named(); }

    @Benchmark public String records() {
        Pair a = new Pair(new Named(), 1, "x"), b = new Pair(new Named(), 1, "x");
        return a.equals(b) ? a.toString() : "" + a.hashCode();
    }

    static class Failure extends RuntimeException { Shape shape = new Square(); int code() { return shape.area(); } }

    static void fail() { throw new Failure(); }

    @Benchmark public int exceptions() {
        Shape shape = null;
        try {
            shape = new Circle();
            fail();
            shape = null;
            return 0;
        } catch (Failure f) {
            return f.code() + shape.area();
        }
    }

    @Benchmark public int arrays() {
        Shape[][] grid = new Shape[2][2];
        long[] counts = {1, 2};
        Shape kept = grid[(int) counts[0]++][1] = new Circle();
        Object[] copy = new Object[2];
        System.arraycopy(grid.clone()[1], 0, copy, 0, 2);
        return ((Shape) copy[1]).area() + java.util.Arrays.copyOf(new Square[] {new Cube()}, 2)[0].area();
    }

    static class Twin implements Cloneable {
        Twin copy() throws Exception { return (Twin) super.clone(); }
        int size() { return 2; }
    }

    @Benchmark public int clones() throws Exception { return java.util.Objects.requireNonNull(new Twin().copy()).size(); }

    static class Stranger extends tricky.other.Hidden { int inner() { return 2; } }

    @Benchmark public int packages() { return new Stranger().outer(); }

    long total;
    static double mean;

    static int wide(long a, double b, Shape shape, float c) { return shape.area(); }

    @Benchmark public int slots() {
        double[] values = {1};
        synchronized (this) {
            return wide(total += (long) (mean = values[0] *= -zero) << 2, total > mean ? total-- % 3 : (float) total, switch (zero) {
                case 0, 1, 2 -> new Circle();
                default -> null;
            }, (byte) (total ^ 5) / 2f);
        }
    }
}
