package shop.bench;

import org.openjdk.jmh.annotations.*;
import shop.Cart;

@State(Scope.Benchmark)
public class Basket {
    @Param({"10", "100"})
    public int size;
    public Cart cart;

    @Setup
    public void fill() { cart = Cart.of(size); }
}
