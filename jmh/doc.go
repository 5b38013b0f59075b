// Package jmh lists JMH benchmarks with their parameters and settings, from a
// JAR or from Java source. It needs no JVM. Classes have binary names, such as a.Outer$Inner.
// It stands before all that tare does with a JAR: what it lists is then covered, planned and measured.
//
// # Settings
//
// A setting comes from [Benchmark.With], or else from the annotations of the method, its class or a
// superclass, in that order. What none of them sets has the default of the JMH version:
//
//	             forks  warm-up   measurement
//	up to 1.20   10     20 × 1 s  20 × 1 s
//	from 1.21    5      5 × 10 s  5 × 10 s
//
// If single-shot is the only mode, the default is one call without a warm-up.
//
// # Limits
//
// [Find] reads the lists of JMH 1.0 to 1.37. A JAR may unpack to 2 GiB, a class file to 16 MiB, and the
// list or the manifest to 256 MiB. A JAR without a list must hold its benchmarks' superclasses, states
// and enums.
//
// [FindInSource] reads declarations in the syntax of Java 25, from files of up to 16 MiB. It does not
// check that they compile, or that JMH would accept them.
//
// In source, and in a JAR without a list, one kind of class goes unnoticed: one that has no JMH annotation
// itself, and inherits all its benchmarks from a class that was not given.
package jmh
