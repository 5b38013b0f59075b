package shop.bench;

import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.infra.Blackhole;
import shop.Discount;

@Fork(value = 2, jvmArgsAppend = "-Dshop.open=true")
@Measurement(iterations = 3, time = 1)
public class CartBench extends Pricing {
    @Setup
    public void open() {
        if (!Boolean.getBoolean("shop.open")) {
            throw new IllegalStateException("the arguments of @Fork were lost");
        }
        discount = new Discount.Tenth();
    }

    @Benchmark
    public void cheapest(Basket basket, Blackhole hole) { hole.consume("" + basket.cart.cheapest()); }
}
