package jarchange

// An edit is the body of the class B, whose benchmark is run. In it «x|y» stands for x in base and y in head.
// In reason, @ stands for the edit's package.
type edit struct{ name, source, reason string }

var edits = []edit{
	{"layout", "@Benchmark public int run() { «|\n// A note.\n» int «a|b» = 1; return «a|b»; }", ""},
	{"order", `«int a; static int b; int f() { return a; }|» @Benchmark public int run() { return f() + b; } «|int f() { return a; } static int b; int a;»`, ""},
	{"wide", `«|static Object[] many() { return new Object[] {MANY}; }»
		@Benchmark public String run() { try { for (int i = 0; i < 9; i++) switch (i) { case 1: "a".length(); break; case 2: return "b"; } } catch (Error e) {} return "c"; }`, ""},
	{"renumbered", `«|static IntSupplier other() { return () -> 7; }» @Benchmark public int run() { Supplier<IntSupplier> s = () -> () -> 1; return s.get().getAsInt(); }`, ""},
	{"uncalled", `int f() { return «1|2»; } @Benchmark public void run() {}`, ""},
	{"unmade", `interface I { int f(); } static class X implements I { public int f() { return 0; } } static class Y implements I { public int f() { return «1|2»; } }
		@Benchmark public int run() { I i = new X(); return i.f(); }`, ""},
	{"neighbour", `static class X { static int f() { return «1|2»; } } @Benchmark public void run() {} @Benchmark public int other() { return X.f(); }`, ""},
	{"external", `static class X implements java.io.Externalizable { public void writeExternal(java.io.ObjectOutput o) {}
		public void readExternal(java.io.ObjectInput i) throws java.io.IOException, ClassNotFoundException { i.readObject(); } } @Benchmark public Object run() { return new X(); }`, ""},
	{"resolved", `public static void f() {} static int g() { return «1|2»; } @Benchmark public void run() throws Exception { B.class.getMethod("f").invoke(null); }`, ""},

	{"own", `@Benchmark public int run() { return «1|2»; }`, "@.B.run changed"},
	{"called", `long f() { return «100000L|100001L»; } int g() { return 0; } @Benchmark public long run() { return f() + g(); }`, "calls @.B.f, which changed"},
	{"jump", `int a, b; @Benchmark public void run() { if (a > 0) { a++; «b++; }|} b++;» }`, "@.B.run changed"},
	{"cases", `int a; @Benchmark public void run() { switch (a) { case 1: case «20|30»: a++; } }`, "@.B.run changed"},
	{"handler", `int a; @Benchmark public void run() { try { a++; } catch («Error|Exception» e) {} }`, "@.B.run changed"},
	{"recipe", `int a; @Benchmark public String run() { return a + "«x|y»"; }`, "@.B.run changed"},
	{"reference", `@Benchmark public IntBinaryOperator run() { return Math::«min|max»; }`, "@.B.run changed"},
	{"lambda", `@Benchmark public int run() { IntSupplier s = () -> «1|2»; return s.getAsInt(); }`, "calls @.B.lambda$run$0, which changed"},
	{"swapped", `@Benchmark public int run() { IntSupplier a = () -> «1|2», b = () -> «2|1»; return a.getAsInt(); }`, "calls @.B.lambda$run$0, which changed"},
	{"flags", `«|synchronized» void f() {} @Benchmark public void run() { f(); }`, "calls @.B.f, which changed"},
	{"annotation", `@interface A { int[] value(); } @A({1, «2|3»}) void f() {} @Benchmark public void run() { f(); }`, "calls @.B.f, which changed"},
	{"argument", `@interface A { String[] value(); } void f(@A({"«x|y»"}) int i) {} @Benchmark public void run() { f(1); }`, "calls @.B.f, which changed"},
	{"fixture", `int a; @Setup public void fill() { a = «1|2»; } @Benchmark public int run() { return a; }`, "depends on @.B.fill, which changed"},
	{"constructor", `int a = «1|2»; @Benchmark public int run() { return a; }`, "depends on @.B.<init>, which changed"},
	{"initialiser", `static class X { static int a = «1|2»; } static class Y extends X { static void f() {} } @Benchmark public void run() { Y.f(); }`,
		"calls @.B$X.<clinit>, which changed"},
	{"transitive", `@State(Scope.Thread) public static class S { @TearDown public void end() { «|Thread.yield();» } }
		@Setup public void fill(S s) {} @Benchmark public void run() {}`, "depends on @.B$S.end, which changed"},
	{"constant", `public enum E { A; int size = «1|2»; } @Param E e; @Benchmark public void run() {}`, "depends on @.B$E.<init>, which changed"},
	{"counter", `@State(Scope.Thread) @AuxCounters public static class S { public int count() { return «1|2»; } } @Benchmark public void run(S s) {}`,
		"depends on @.B$S.count, which changed"},
	{"override", `static class X { void f() {} } static class Y extends X { «|void f() {}» } @Benchmark public void run() { X x = new Y(); x.f(); }`, "calls @.B$Y.f, which is new"},
	{"callback", `static class X { «public int hashCode() { return 1; }|» } @Benchmark public void run() { new HashSet<>().add(new X()); }`, "calls @.B$X.hashCode, which was removed"},
	{"hierarchy", `static class X «|implements RandomAccess» {} @Benchmark public Object run() { return new X(); }`, "uses @.B$X, whose declaration changed"},
	{"tested", `interface I {} interface J «|extends I» {} Object o; @Benchmark public boolean run() { return o instanceof J[]; }`, "uses @.B$J, whose declaration changed"},
	{"field", `static class X { static «|volatile» int a; } static class Y extends X {} @Benchmark public int run() { return Y.a; }`, "uses @.B$X, whose fields changed"},
	{"padding", `«long a, p1, p2, p3, p4, p5, p6, p7, b;|long a, b, p1, p2, p3, p4, p5, p6, p7;» @Benchmark public long run() { return a++ + b; }`, "uses @.B, whose fields changed"},
	{"settings", `@Benchmark @Fork(jvmArgs = "-Xmx«1|2»g") public void run() {}`, "its settings changed"},
	{"parameters", `@Param({"1", "«2|3»"}) int n; @Benchmark public void run() {}`, "its parameters changed"},
	{"level", `@Setup(Level.«Trial|Invocation») public void fill() {} @Benchmark public void run() {}`, "its states or fixtures changed"},
	{"added", `«|@Benchmark» public void run() {}`, "is new"},
	{"removed", `«@Benchmark|» public void run() {}`, "was removed"},
	{"reflected", `public static int f() { return «1|2»; } @Benchmark public void run() throws Exception { B.class.getMethod("f").invoke(null); }`, "calls @.B.f, which changed"},
	{"probed", `«|static class X {}» @Benchmark public void run() throws Exception { Class.forName("probed.B$X"); }`, "uses @.B$X, which is new"},
	{"computed", `String name; @Benchmark public void run() throws Exception { Class.forName(name); }`, "uses java.lang.Class.forName in @.B.run, which may reach the change to added.B"},
	{"indirect", `@Benchmark public void run() throws Exception { Class.class.getMethod("forName", String.class); }`,
		"uses java.lang.Class.getMethod in @.B.run, which may reach the change to added.B"},
	{"property", `public static class X { int a = «1|2»; } @Benchmark public void run() { System.setProperty("factory", X.class.getName()); }`, "calls @.B$X.<init>, which changed"},
	{"proxy", `public interface I { int g(); default int f() { return «1|2»; } } @Benchmark public int run() {
		return java.lang.invoke.MethodHandleProxies.asInterfaceInstance(I.class, java.lang.invoke.MethodHandles.constant(int.class, 1)).f(); }`, "calls @.B$I.f, which changed"},
	{"special", `public interface I { default int f() { return «1|2»; } } @Benchmark public int run() {
		return ((I) java.lang.reflect.Proxy.newProxyInstance(I.class.getClassLoader(), new Class<?>[] {I.class},
			(p, m, a) -> java.lang.invoke.MethodHandles.lookup().unreflectSpecial(m, I.class).invoke(p))).f(); }`, "calls @.B$I.f, which changed"},
	{"listed", `interface I { «|void f();» } @Benchmark public Object run() { return I.class.getMethods(); }`,
		"uses java.lang.Class.getMethods in @.B.run, which may reach the change to added.B"},
	{"located", `@Benchmark public Object run() { return B.class.getProtectionDomain().getCodeSource().getLocation(); }`,
		"uses java.security.CodeSource.getLocation in @.B.run, which may reach the change to added.B"},
	{"path", `@Benchmark public Object run() throws Exception { return new java.util.zip.ZipFile(System.getProperty("java.class.path")); }`,
		"uses the property java.class.path in @.B.run, which may reach the change to added.B"},
	{"bytes", `@Benchmark public Object run() throws Exception { return B.class.getModule().getResourceAsStream("own/B.class"); }`,
		"uses java.lang.Module.getResourceAsStream in @.B.run, which may reach the change to added.B"},
	{"foreign", `native void f(); @Benchmark public void run() { f(); }`, "uses native code in @.B.f, which may reach the change to added.B"},
	{"agent", `@Benchmark @Fork(jvmArgs = "-javaagent:a.jar") public void run() {}`, "uses -javaagent:a.jar, which may reach the change to added.B"},
}
