// Package builds holds the facts of one build in a [Cube], and compares cubes: two in a [Comparison], or a folder of
// them in an [Index]. It stands between a build's test results and the pages that show them. The same input always
// gives the same bytes. docs/guides/builds.md shows the commands, and docs/schema/builds.schema.json describes each
// key.
//
// # Tests of one name
//
// A label such as "[windows]" may come and go with a namesake, so cases that differ only in their labels are paired
// by their [Origin]. Each step takes the cases that are left, and none pairs cases of different scopes:
//
//  1. Cases with the same origin.
//  2. Cases whose origins agree in the words that both builds have. This passes over dates and build numbers.
//  3. Any others, such as a test that has moved to another shard.
//
// Within a step, cases of one status go together. So if one such test breaks just as another is mended, that goes
// unseen. A pair takes the candidate's label, and an index the latest build's.
//
// # What the commands print
//
// Success is one line of JSON on standard output, with k, v, out and status. Its k is one of these:
//
//	tare_cube_result               with build_id and the cube's measures
//	observer_compare_result        with build_count
//	observer_compare_index_result  with build_count and pair_count
//	observer_view_result           with view_kind: compare, compare_index, cube or analysis
//
// On an error no file is written, and standard error has one line with k, v, code, msg and status. Its k is
// tare_cube_error or observer_compare_error, and its code one of these:
//
//	missing_build_id             a build has no ID
//	duplicate_build_id           two cubes have one ID
//	invalid_build_meta           a --meta is not KEY=VALUE, not UTF-8 or given twice; the report mode is unknown
//	invalid_report_shape         an input is empty, unknown, malformed or plain go test output; nothing was run
//	invalid_compare_cardinality  there are not exactly two --cube, or those and --cube-dir
//	empty_cube_dir               the folder has no *.cube.json
//	invalid_cube_shape           a cube breaks the format, or is another tool's
//	invalid_compare_meta         the relations are malformed, or link a build to itself
//	unsupported_relation_kind    a relation's kind is not one of the five
//	unknown_relation_build       a relation names a build that has no cube
//	invalid_compare_shape        tare view got a comparison that is damaged, or another document
//	invalid_compare_index_shape  the same for an index
//	io_error                     a file cannot be read or written
//	invalid_usage                a flag or an argument is wrong
//
// # The pages
//
// A page's address holds what the reader chose, as in index.html#view=compare&baseline=41&candidate=42&is=new+failure:
//
//	view                 the name of a view
//	q                    words that a row's name must all have
//	is                   a filter's word; may be repeated
//	sort                 a column's name, after - for descending order
//	page                 the table's page, from 1
//	open                 a row to open; a test is its item_id, a space and its test_name
//	metric, unit         the metric of the scatter plot
//	baseline, candidate  the pair, in the view "compare"
//	build                the build, in the view "lineage"
//	zoom                 1 gives each build its own column of the heat map
//
// A test is shown as slower if its time tripled and grew by 0.1 s, or doubled and grew by 1 s. A benchmark's time need
// only triple, or double with an upward drift. A Go package's own time must grow by 1 s.
//
// A table shows 100 rows at a time, and an open row up to 200 facts of a kind and 20 values of a vector. The plots
// need a pointer; the tables have the same data and work by keyboard. Without scripts, a page shows its conclusion
// and up to 50 tests of each group. In a comparison that lacks the arrays that tare adds, a skipped test reads as
// removed or added.
package builds
