package tricky;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.ServiceLoader;
import org.openjdk.jmh.annotations.*;

public class Reflective {
    public interface Service { int serve(); }

    public static class Provider implements Service { public int serve() { return 1; } }

    public static class Target implements Service {
        static int loaded = 1;
        public Target() {}
        public Target(Service next) { next.serve(); }
        public int serve() { return 2; }
        public static Service make() { return new Provider(); }
        public void unused() {}
    }

    @Benchmark public Object forName() throws Exception {
        Class<?> found = Class.forName("tricky.Reflective$Target");
        for (int i = 0; i < 2; i++) found.getDeclaredMethod("serve").invoke(found.getConstructor().newInstance());
        return found;
    }

    @Benchmark public Object constructor() throws Exception { return Target.class.getConstructor(Service.class).newInstance(new Provider()); }

    static Object create(Class<?> any) throws Exception { return any.getDeclaredConstructor().newInstance(); }

    @Benchmark public Object passedOn() throws Exception {
        Object made = create(Target.class);
        return made.getClass().getMethod("serve").invoke(made);
    }

    static final MethodHandle MAKE;

    static {
        try {
            MAKE = MethodHandles.lookup().findStatic(Target.class, "make", MethodType.methodType(Service.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Benchmark public int handles() throws Throwable { return ((Service) MAKE.invokeExact()).serve(); }

    @Benchmark public int services() { return ServiceLoader.load(Service.class).iterator().next().serve(); }

    static class Handler implements InvocationHandler { public Object invoke(Object proxy, Method method, Object[] args) { return 1; } }

    @State(Scope.Thread)
    public static class Proxied {
        Service service = (Service) Proxy.newProxyInstance(Service.class.getClassLoader(), new Class<?>[] {Service.class}, new Handler());
    }

    @Benchmark public int proxies(Proxied proxied) { return proxied.service.serve(); }
}
