package shop.bench;

import com.google.gson.Gson;
import org.openjdk.jmh.annotations.*;
import shop.Cart;

@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 2, time = 1)
public class JsonBench {
    private final Gson gson = new Gson();

    @Benchmark
    public Cart roundTrip(Basket basket) { return gson.fromJson(gson.toJson(basket.cart), Cart.class); }
}
