#include <catch2/catch_test_macros.hpp>
TEST_CASE("adds"){ SECTION("a"){CHECK(true);} SECTION("b"){CHECK(false);} }
TEST_CASE("skips"){ SKIP("no"); }
TEST_CASE("may fail","[!mayfail]"){ CHECK(false); }
TEST_CASE("should fail","[!shouldfail]"){ CHECK(false); }
