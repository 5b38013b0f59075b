package tricky;

import java.io.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.openjdk.jmh.annotations.*;

public class Callbacks {
    static class Key implements Comparable<Key> {
        public int compareTo(Key other) { return 1; }
        public int hashCode() { return 1; }
        public boolean equals(Object other) { return false; }
        public String toString() { return "key"; }
        public int weight() { return 1; }
        public void unused() {}
    }

    enum Speed {
        SLOW { int factor() { return 1; } }, FAST { int factor() { return 2; } };

        abstract int factor();
    }

    @State(Scope.Thread)
    public static class Source {
        Key key;

        @Setup public void make() { key = new Key(); }
    }

    @State(Scope.Thread)
    public static class Stock {
        final List<Key> keys = new ArrayList<>();
        @Param Speed speed;

        @Setup public void fill(Source source) { Collections.addAll(keys, source.key, new Key()); }
    }

    @Benchmark public Object stored(Stock stock) { return new HashSet<>(stock.keys).toString() + Collections.max(stock.keys); }

    @Benchmark public int parameter(Stock stock) { return stock.speed.factor(); }

    static class ByWeight implements Comparator<Key> { public int compare(Key a, Key b) { return a.weight() - b.weight(); } }

    @Benchmark public void comparator(Stock stock) { stock.keys.sort(new ByWeight().reversed()); }

    @Benchmark public int streams(Stock stock) { return stock.keys.stream().filter(Objects::nonNull).mapToInt(Key::weight).sum(); }

    @Benchmark public int enums() {
        int sum = 0;
        for (Speed speed : EnumSet.allOf(Speed.class)) sum += speed.factor();
        return sum;
    }

    @Benchmark public int valueOf() { return Speed.valueOf("FAST").factor(); }

    static class Worker extends Thread { public void run() { new Key().weight(); } }
    static class Job implements Callable<Key> { public Key call() { return new Key(); } }

    @Benchmark public int threads() throws Exception {
        Thread worker = new Worker();
        worker.start();
        worker.join();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        try {
            return pool.submit(new Job()).get().compareTo(null);
        } finally {
            pool.shutdown();
        }
    }

    static class Ones extends AbstractList<Key> {
        public Key get(int i) { return new Key(); }
        public int size() { return 1; }
    }

    static class Recent extends LinkedHashMap<Key, Key> { protected boolean removeEldestEntry(Map.Entry<Key, Key> eldest) { return eldest.getValue().weight() > 1; } }

    @Benchmark public void subclasses() {
        Recent recent = new Recent();
        for (Key key : new Ones()) recent.put(key, key);
    }

    static class Once implements Iterable<Key>, Iterator<Key> {
        boolean used;
        public Iterator<Key> iterator() { return this; }
        public boolean hasNext() { return !used; }
        public Key next() { used = true; return new Key(); }
    }

    @Benchmark public void iterators() { new Once().forEach(Key::weight); }

    static class Hashed { public int hashCode() { return 1; } }

    @Benchmark public String plainToString() { return new Hashed().toString(); }

    static class Cell { volatile Key key; }

    @Benchmark public int updaters() {
        Cell cell = new Cell();
        AtomicReferenceFieldUpdater.newUpdater(Cell.class, Key.class, "key").set(cell, new Key());
        return cell.key.weight();
    }

    static class Inner implements Serializable { private void writeObject(ObjectOutputStream out) {} }
    static class External implements Externalizable { public void writeExternal(ObjectOutput out) {} public void readExternal(ObjectInput in) {} }
    static class Outer implements Serializable { Object inner = new Inner(), external = new External(); }

    @Benchmark public void serialisation() throws IOException { new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(new Outer()); }
}
