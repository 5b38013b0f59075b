package shop.bench;

import org.openjdk.jmh.annotations.*;
import shop.Cart;

public class FillBench {
    @Benchmark
    public Cart fill() { return Cart.of(10); }
}
