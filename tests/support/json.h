#pragma once

// Qt Test would try converting a value to each type that it knows.
#define JSON_USE_IMPLICIT_CONVERSIONS 0

#include "base/json.h"

#include <QTest>
#include <nlohmann/json.hpp>

/// Lets QCOMPARE show a JSON value.
template <>
inline char* QTest::toString(const calibrant::Json& value) {
    return qstrdup(value.dump().c_str());
}
