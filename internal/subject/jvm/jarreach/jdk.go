package jarreach

import (
	"slices"
	"strings"

	"github.com/tare-bench/tare/internal/subject/jvm/classfile"
)

// This file is all that is known of the JDK. Of whatever it leaves out, the worst is assumed.

// knownTypes has all the supertypes of some types, and the names of the methods that can be overridden.
var knownTypes = map[string]struct{ supers, methods string }{
	object:                          {methods: "toString hashCode equals clone finalize"},
	"java/io/Serializable":          {},
	"java/lang/Cloneable":           {},
	"java/util/RandomAccess":        {},
	"java/lang/Record":              {},
	"java/lang/Enum":                {supers: "java/lang/Comparable java/io/Serializable java/lang/constant/Constable"},
	"java/lang/constant/Constable":  {methods: "describeConstable"},
	"java/lang/Comparable":          {methods: "compareTo"},
	"java/lang/Runnable":            {methods: "run"},
	"java/util/concurrent/Callable": {methods: "call"},
	"java/lang/AutoCloseable":       {methods: "close"},
	"java/io/Closeable":             {supers: "java/lang/AutoCloseable"},
	"java/lang/Iterable":            {methods: "iterator forEach spliterator"},
	"java/util/Iterator":            {methods: "hasNext next remove forEachRemaining"},
}

// valueClasses are final, and hold no object of the JAR.
var valueClasses = set("java/lang/", "String StringBuilder StringBuffer Math StrictMath Boolean Byte Character Short Integer Long Float Double")

var (
	counters     = set("java/util/concurrent/atomic/", "AtomicBoolean AtomicInteger AtomicLong AtomicIntegerArray AtomicLongArray LongAdder DoubleAdder")
	inertMethods = map[string]map[string]bool{
		object:              set("", "<init> getClass clone wait notify notifyAll"),
		"java/lang/Record":  set("", "<init>"),
		"java/lang/Enum":    set("", "<init> name ordinal compareTo equals hashCode"),
		"java/lang/String":  set("", "equals"),
		"java/lang/System":  set("", "nanoTime currentTimeMillis identityHashCode"),
		"java/lang/Class":   set("", "desiredAssertionStatus getName isInstance"),
		"java/util/Objects": set("", "checkIndex isNull nonNull"),
	}
	// forwarders do nothing but call a method of Object on their arguments.
	forwarders = map[classfile.Ref]classfile.Ref{
		{Class: "java/lang/String", Name: "valueOf", Descriptor: "(Ljava/lang/Object;)Ljava/lang/String;"}:              objectMethods["toString"],
		{Class: "java/lang/StringBuilder", Name: "append", Descriptor: "(Ljava/lang/Object;)Ljava/lang/StringBuilder;"}: objectMethods["toString"],
		{Class: "java/util/Objects", Name: "hashCode", Descriptor: "(Ljava/lang/Object;)I"}:                             objectMethods["hashCode"],
		{Class: "java/util/Objects", Name: "equals", Descriptor: "(Ljava/lang/Object;Ljava/lang/Object;)Z"}:             objectMethods["equals"],
	}
	objectMethods = map[string]classfile.Ref{
		"toString": {Class: object, Name: "toString", Descriptor: "()Ljava/lang/String;"},
		"hashCode": {Class: object, Name: "hashCode", Descriptor: "()I"},
		"equals":   {Class: object, Name: "equals", Descriptor: "(Ljava/lang/Object;)Z"},
	}
	serialHooks = set("", "writeObject readObject readObjectNoData writeReplace readResolve writeExternal readExternal")
)

func set(prefix, names string) map[string]bool {
	all := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		all[prefix+name] = true
	}
	return all
}

func isInert(owner string, s *signature) bool {
	return inertMethods[owner][s.name] || strings.HasPrefix(owner, "[") && s.name == "clone" ||
		(valueClasses[owner] || counters[owner] || owner == "java/util/Arrays") && takesValues(s)
}

// takesValues reports whether no parameter can lead to an object of the JAR.
func takesValues(s *signature) bool {
	return !slices.ContainsFunc(s.params, func(param string) bool {
		element := strings.TrimLeft(param, "[")
		return isReference(element) && !valueClasses[element[1:len(element)-1]]
	})
}

// A power is a way in which the JDK gets at code or data without a plain call. It holds for a whole graph.
type power uint8

const (
	usesFields power = 1 << iota
	serialises
	makesProxies
	// runsDefaults is apart from makesProxies, since a plain proxy sends default methods to its handler too.
	runsDefaults
)

func powersOf(ref classfile.Ref) power {
	if ref.Name == "invokeDefault" || ref.Name == "unreflectSpecial" || ref.Name == "findSpecial" {
		return usesFields | runsDefaults
	}
	switch ref.Class {
	case "java/lang/reflect/Field", "java/lang/invoke/VarHandle", "java/lang/invoke/MethodHandles$Lookup", "sun/misc/Unsafe", "jdk/internal/misc/Unsafe",
		"java/util/concurrent/atomic/AtomicReferenceFieldUpdater":
		return usesFields
	case "java/io/ObjectOutputStream", "java/io/ObjectInputStream":
		return usesFields | serialises
	case "java/lang/reflect/Proxy":
		return makesProxies
	case "java/lang/invoke/MethodHandleProxies", "java/lang/invoke/LambdaMetafactory":
		return makesProxies | runsDefaults
	}
	return 0
}

// invokes reports whether a method calls one that was looked up by reflection.
func invokes(ref classfile.Ref) bool {
	switch ref.Class {
	case "java/lang/reflect/Method", "java/lang/invoke/MethodHandle":
		return strings.HasPrefix(ref.Name, "invoke")
	case "java/lang/reflect/Constructor", "java/lang/Class":
		return ref.Name == "newInstance"
	}
	return false
}

var opaqueMethods = map[string]map[string]bool{
	"java/io/ObjectInputStream":             set("", "readObject readUnshared"),
	"java/io/ObjectInput":                   set("", "readObject"),
	"java/lang/ClassLoader":                 set("", "defineClass"),
	"java/security/SecureClassLoader":       set("", "defineClass"),
	"java/security/CodeSource":              set("", "getLocation"),
	"java/lang/management/RuntimeMXBean":    set("", "getClassPath"),
	"java/net/URLClassLoader":               set("", "<init> newInstance"),
	"java/lang/invoke/MethodHandles$Lookup": set("", "defineClass defineHiddenClass defineHiddenClassWithClassData bind"),
	"java/lang/System":                      set("", "load loadLibrary"),
	"java/lang/Runtime":                     set("", "load loadLibrary exec"),
	"java/lang/ProcessBuilder":              set("", "start startPipeline"),
	"java/util/ResourceBundle":              set("", "getBundle"),
	"java/util/logging/LogManager":          set("", "readConfiguration updateConfiguration"),
	"java/lang/reflect/RecordComponent":     set("", "getAccessor"),
	"sun/misc/Unsafe":                       set("", "allocateInstance defineClass defineAnonymousClass ensureClassInitialized"),
	"jdk/internal/misc/Unsafe":              set("", "allocateInstance defineClass ensureClassInitialized"),
}

// opaquePackages find classes by name, or call methods by reflection, on their caller's behalf.
var opaquePackages = []string{
	"java/beans/", "java/security/Provider", "java/rmi/", "java/lang/foreign/Linker", "java/lang/instrument/", "javax/script/", "javax/tools/", "javax/naming/",
	"javax/management/", "javax/xml/bind/", "javax/xml/transform/", "jdk/dynalink/", "sun/reflect/",
}

// isOpaque reports whether a method of the JDK may run, or read, any part of the JAR.
func isOpaque(owner, name string) bool {
	annotations := strings.HasPrefix(owner, "java/lang/") && strings.HasPrefix(name, "get") && strings.Contains(name, "Annotation")
	return annotations || opaqueMethods[owner][name] || slices.ContainsFunc(opaquePackages, func(prefix string) bool { return strings.HasPrefix(owner, prefix) })
}

// takesClassName reports whether a method may make the JDK instantiate a class by its name.
func takesClassName(ref classfile.Ref) bool {
	return ref.Name == "setProperty" && (ref.Class == "java/lang/System" || ref.Class == "java/security/Security") ||
		strings.HasPrefix(ref.Class, "javax/xml/") && strings.HasSuffix(ref.Class, "Factory") && strings.HasPrefix(ref.Descriptor, "(Ljava/lang/String;")
}

// loadsService reports whether the JDK may load a service's providers by itself. Only a compiler loads annotation processors.
func loadsService(name string) bool {
	packages := []string{"java.", "javax.", "jdk.", "sun.", "com.sun.", "org.w3c.", "org.xml."}
	return name != "javax.annotation.processing.Processor" && slices.ContainsFunc(packages, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

var harnessPackages = set("", "annotations infra logic profile results runner util")

// IsHarness reports whether a class is part of JMH's run time.
func IsHarness(class string) bool {
	rest, ok := strings.CutPrefix(class, "org/openjdk/jmh/")
	folder, _, nested := strings.Cut(rest, "/")
	return ok && (!nested || harnessPackages[folder])
}
