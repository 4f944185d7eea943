#pragma once

#include "base/json.h"

#include <QTest>
#include <nlohmann/json.hpp>

/// Lets QCOMPARE show a JSON value.
template <>
inline char* QTest::toString(const calibrant::Json& value) {
    return qstrdup(value.dump().c_str());
}
