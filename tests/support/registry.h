#pragma once

#include <QTest>

namespace calibrant::test {

/// The tests of a folder are one program, since Qt's headers take longer to compile than the tests do. Its first
/// argument is the name of a file, such as test_gates, and the rest are Qt Test's.
bool registerTest(const char* file, int (*run)(int argc, char** argv));

template <typename Test, typename Application>
int runTest(int argc, char** argv) {
    const Application application(argc, argv);
    Test test;
    return QTest::qExec(&test, argc, argv);
}

} // namespace calibrant::test

#define REGISTER_TEST(Test, Application)                                                                               \
    const bool kHas##Test = calibrant::test::registerTest(__FILE__, calibrant::test::runTest<Test, Application>);
