// Package jarchange compares the bytecode of two JARs, and says which JMH benchmarks the difference can reach.
// Package jvm asks it before anything is measured, and for a plan with a base. When in doubt, it selects.
//
// # What is a change
//
// A method differs by its instructions, constants, handlers, flags or declared exceptions. A class differs by
// its flags, its supertypes, its fields and their order, or its versions in a multi-release JAR. Generic
// signatures and annotations count for both, except for type annotations. A renumbered anonymous class or
// access$000 method counts too.
//
// Debugging information and the layout of a class file do not count: line numbers, names of locals, the order
// of methods and constants, the class-file version, or the number in a lambda's name. Nor do JMH's generated
// classes, the order and times of the JAR's entries, and the files that only describe a build.
//
// # Which benchmarks it affects
//
// Each benchmark gets a call graph on each side from package jarreach, with its fixtures, constructors and
// static initialisers, and all that the JDK may call back. It is affected if it is new or declared differently,
// if a method in either graph or that method's compiler hint differs, or if a class that it uses has another
// declaration or other fields.
//
// Some benchmarks can run code that no graph shows, and any changed class affects those. They use reflection
// on a class that is not a constant, read classes or annotations as data, call native code or other processes,
// use a part of the JDK that loads classes by name, or have an agent or a class's name among their @Fork arguments.
//
// All benchmarks are affected by a changed resource or native library, by a change to JMH itself, by a compiler
// hint that is not confined to one class, and by an attribute of the manifest that the JVM acts on. They always
// are if the manifest has a Class-Path, since what lies there is not analysed.
//
// A class whose name reaches the JDK only through a file or the environment is not seen.
package jarchange
