import java.io.*;
import java.lang.annotation.Annotation;
import java.lang.reflect.*;
import java.net.*;
import java.util.*;
import org.jacoco.agent.rt.RT;
import org.jacoco.cli.internal.core.analysis.*;
import org.jacoco.cli.internal.core.data.*;
import org.jacoco.cli.internal.core.tools.ExecFileLoader;

/**
 * Prints what JaCoCo's agent sees while a benchmark's methods run, and not its constructors or fixtures.
 * The arguments are a class path, and for each benchmark its name, class and methods, joined by spaces.
 */
public class Observer extends URLClassLoader {
    final Map<Class<?>, Object> states = new HashMap<>();

    Observer(URL[] path) { super(path, getPlatformClassLoader()); }

    public static void main(String[] args) throws Exception {
        PrintStream out = System.out;
        System.setOut(System.err);
        List<URL> path = new ArrayList<>();
        for (String jar : args[0].split(File.pathSeparator)) path.add(new File(jar).toURI().toURL());
        for (String benchmark : Arrays.copyOfRange(args, 1, args.length)) {
            List<String> words = List.of(benchmark.split(" "));
            // With a loader of its own, each benchmark runs the static initialisers anew.
            Observer loader = new Observer(path.toArray(URL[]::new));
            Thread.currentThread().setContextClassLoader(loader);
            Object self = loader.state(loader.loadClass(words.get(1)));
            Map<Method, Object[]> calls = new LinkedHashMap<>();
            for (Method m : self.getClass().getMethods()) {
                if (words.subList(2, words.size()).contains(m.getName()) && mark(m, "Benchmark") != null) calls.put(m, loader.arguments(m));
            }
            RT.getAgent().reset();
            for (var call : calls.entrySet()) call.getKey().invoke(self, call.getValue());
            ExecFileLoader data = new ExecFileLoader();
            data.load(new ByteArrayInputStream(RT.getAgent().getExecutionData(false)));
            ExecutionDataStore store = data.getExecutionDataStore();
            Analyzer analyzer = new Analyzer(store, c -> {
                for (IMethodCoverage m : c.getMethods()) {
                    if (m.getMethodCounter().getCoveredCount() > 0) out.println(String.join(" ", words.get(0), c.getName(), m.getName(), m.getDesc()));
                }
            });
            for (ExecutionData c : store.getContents()) {
                try (InputStream file = loader.getResourceAsStream(c.getName() + ".class")) {
                    if (file != null) analyzer.analyzeClass(file, c.getName());
                }
            }
        }
        out.flush();
        System.exit(0);
    }

    static Annotation mark(AnnotatedElement element, String name) {
        return Arrays.stream(element.getAnnotations()).filter(a -> a.annotationType().getSimpleName().equals(name)).findAny().orElse(null);
    }

    Object[] arguments(Method m) throws Exception {
        List<Object> all = new ArrayList<>();
        for (Class<?> type : m.getParameterTypes()) all.add(state(type));
        return all.toArray();
    }

    Object state(Class<?> type) throws Exception {
        if (type.getSimpleName().equals("Blackhole")) {
            // It takes only the password that JMH's own code gives it.
            return type.getConstructor(String.class).newInstance("Today's password is swordfish. I understand instantiating Blackholes directly is dangerous.");
        } else if (states.containsKey(type)) {
            return states.get(type);
        }
        Object state = type.getConstructor().newInstance();
        states.put(type, state);
        for (Class<?> c = type; c != null; c = c.getSuperclass()) {
            for (Field f : c.getDeclaredFields()) {
                Annotation param = mark(f, "Param");
                if (param == null) continue;
                String text = ((String[]) param.annotationType().getMethod("value").invoke(param))[0];
                f.setAccessible(true);
                f.set(state, f.getType().isEnum() ? f.getType().getEnumConstants()[0] : f.getType() == String.class ? text : Integer.valueOf(text));
            }
        }
        for (Method m : type.getMethods()) {
            if (mark(m, "Setup") != null) m.invoke(state, arguments(m));
        }
        return state;
    }
}
