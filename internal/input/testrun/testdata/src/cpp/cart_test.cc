#include <gtest/gtest.h>

TEST(Cart, Adds) {}
TEST(Cart, Fails) { EXPECT_EQ(1, 2); }
TEST(Cart, Ships) { GTEST_SKIP() << "no carrier"; }
TEST(Cart, DISABLED_Rounds) {}

struct Database : testing::Test {
  static void SetUpTestSuite() { FAIL() << "no database"; }
};
TEST_F(Database, Works) {}

struct Printer : testing::Test {
  static void SetUpTestSuite() { GTEST_SKIP() << "no printer"; }
};
TEST_F(Printer, Works) {}
