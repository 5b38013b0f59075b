// Package jarreach finds the methods that JMH benchmarks may call, from a JAR alone. It gives package jvm
// the call graphs of tare cover, and package jarchange what each benchmark depends on.
//
// The algorithms differ in which objects a virtual call may meet. For cha that is any concrete class or lambda
// of the JAR, for rta any that reachable code instantiates, and for vta any that flows to the receiver. Each
// lists a subset of the one before. As in 0-CFA, vta has one object for each class.
//
// A graph starts from all that JMH calls, but the listing starts from the benchmark's methods. So an object that
// a fixture made counts, and the fixture does not. A method's depth is its least, from 1. Its probability is 1
// over the targets of the call that leads to it, and is not multiplied along the path. A static initialiser
// counts as called by each use that may trigger it.
//
// All code that the JAR lacks, the JDK above all, is one node that may call back whatever it was handed. That
// covers collections, streams and executors, at the price of listing callbacks that never happen.
//
// Reflection is followed through Class.forName, getMethod, MethodHandles.Lookup, ServiceLoader and their kin,
// and methods are matched by name alone. Where the class is not a constant of the calling method, it may be any
// that reachable code names. A class whose name is computed is missed, and so are methods that are picked from
// getMethods of an unknown class.
package jarreach
