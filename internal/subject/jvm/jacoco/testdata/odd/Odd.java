package odd;

import java.nio.file.*;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.infra.BenchmarkParams;

@State(Scope.Thread)
public class Odd {
    static void expect(Object got, Object want) {
        if (!want.equals(got)) {
            throw new IllegalStateException("got " + got + ", not " + want);
        }
    }

    @State(Scope.Thread)
    public static class Text {
        @Param({"a, b", "c d=é"})
        public String text;
        @Param("x y")
        public String other;
    }

    @State(Scope.Thread)
    public static class Open {
        @Param({})
        public String needed;
    }

    @Benchmark
    @BenchmarkMode({Mode.Throughput, Mode.SampleTime})
    @Threads(3)
    @Measurement(batchSize = 4)
    @Fork(value = 0, jvmArgsPrepend = "-Da=1 2", jvmArgs = {"-Db=3,4", "-Dc=early"}, jvmArgsAppend = "-Dc=5 \"6\"")
    public void settings(Text t, BenchmarkParams params) {
        expect(System.getProperty("a") + "|" + System.getProperty("b") + "|" + System.getProperty("c"), "1 2|3,4|5 \"6\"");
        expect(params.getThreads() + "|" + params.getMeasurement().getBatchSize() + "|" + t.other, "3|4|x y");
        if (t.text.equals("a, b")) {
            first();
        } else {
            second();
            expect(t.text, "another");
        }
    }

    void first() {}

    void second() {}

    @Benchmark
    public void open(Open o) {}

    @Benchmark
    public void halts() { Runtime.getRuntime().halt(3); }

    @Benchmark
    public void hangs() throws Exception {
        Path beat = Paths.get(System.getenv("ODD_BEAT"));
        while (true) {
            Files.write(beat, new byte[1], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            Thread.sleep(10);
        }
    }
}
