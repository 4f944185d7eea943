#include "base/digest.h"
#include "base/format.h"
#include "base/json.h"
#include "support/fixtures.h"
#include "support/json.h"
#include "support/registry.h"

using namespace calibrant;
using namespace calibrant::test;

class BaseTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void jsonThatCouldMeanTwoThingsIsRefused() {
        VERIFY_CONTAINS(errorOf([] { parseJson(R"({"a": 1, "a": 2})"); }), "repeated");
        VERIFY_CONTAINS(errorOf([] { parseJson(std::string("{}\0{}", 5)); }), "NUL");
        VERIFY_CONTAINS(errorOf([] { parseJson("[1e-999]"); }), "too small");
        VERIFY_CONTAINS(errorOf([] { parseJson("[1e999]"); }), "not valid JSON");
        VERIFY_CONTAINS(errorOf([] { parseJson("{\n\"a\": NaN}"); }), "line 2");
        VERIFY_CONTAINS(errorOf([] { parseJson(std::string(100'000, '[')); }), "nests");
        VERIFY_CONTAINS(errorOf([] { parseJson(std::string(kMaxJsonBytes + 1, ' ')); }), "larger");
        QCOMPARE(parseJson(R"({"a": {"a": 0e-999}, "b": {"a": 2}})")["b"]["a"], 2);
    }

    void onlyNumbersAreNumbers() {
        const Json json = parseJson(R"({"flag": true, "text": "2", "fraction": 1.9})");
        const JsonField root(json, "gates");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = root.at("flag").number(); }), "gates.flag must be a number");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = root.at("text").number(); }), "gates.text must be a number");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = root.at("fraction").whole(); }), "whole number");
    }

    void canonicalFormFollowsRfc8785() {
        QCOMPARE(canonicalJson(parseJson("[1E30, 4.50, 2e-3, 1e-7, 0.000001, 1e21, 1e20, -0.0, 333333333.33333329, "
                                         "295147905179352825856.0, -1424953923781206.25]")),
                 "[1e+30,4.5,0.002,1e-7,0.000001,1e+21,100000000000000000000,0,333333333.3333333,295147905179352830000,"
                 "-1424953923781206.2]");
        // By UTF-16 units, U+1F600 comes before U+FB33.
        QCOMPARE(canonicalJson(parseJson(R"({"\ufb33": 1, "\ud83d\ude00": 2, "1": "\u000f\n"})")),
                 "{\"1\":\"\\u000f\\n\",\"\U0001F600\":2,\"\uFB33\":1}");
        // sha256sum of {"a":[1,0.5,null],"b":"x"}
        QCOMPARE(idOfJson(parseJson(R"({"b": "x", "a": [1.0, 5e-1, null]})")),
                 "sha256:35950f6f1807c38b6fcb07a94e3ddaea5b2632bffddea70a1f62c2a0c8adb77b");
    }

    void base64IsReadInBothAlphabetsAndNothingElse() {
        QCOMPARE(toBase64("\xfb\xff"), "+/8=");
        QCOMPARE(fromBase64("+/8="), "\xfb\xff");
        QCOMPARE(fromBase64("-_8"), "\xfb\xff");
        for (const char* text : {"+/9=", " Zm9v", "Zm=v", "Z", "===="}) {
            QVERIFY2(!fromBase64(text), text);
        }
    }

    void datesAreExact() {
        QCOMPARE(parseDay("2000-03-01", "").number, 30 * 365 + 7 + 31 + 29);
        QCOMPARE(toText(parseInstant("1969-12-31T23:59:58Z", "")), "1969-12-31T23:59:58Z");
        VERIFY_CONTAINS(errorOf([] { parseDay("2027-02-29", "from"); }), "from must be a date");
        VERIFY_CONTAINS(errorOf([] { parseInstant("2027-01-31T24:00:00Z", "--at"); }), "--at must be a time");
    }

    void numbersReadWell() {
        QCOMPARE(format::amount(9800), "9,800");
        QCOMPARE(format::amount(-1234567.4), "-1,234,567");
        QCOMPARE(format::amount(9800.0 / 900), "10.89");
        QCOMPARE(format::probability(0.5), "0.500");
        QCOMPARE(format::probability(0.00205), "0.0021");
        QCOMPARE(format::probability(0.99984), "0.99984");
        QCOMPARE(format::percent(0.00007), "0.0070%");
        QCOMPARE(format::probability(kUndefined), "–");
    }

    void usersTextCannotSteerATerminal() { QCOMPARE(inQuotes("a\x1b[2J\n"), "\"a\\x1b[2J\\x0a\""); }
};

REGISTER_TEST(BaseTest, QCoreApplication)
#include "test_base.moc"
