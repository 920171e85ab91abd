#include "core/io/import/tables/cell_text.h"

#include "core/io/files/names.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>
#include <QTimeZone>

#include <algorithm>
#include <cmath>
#include <utility>

namespace hebb {
namespace {

/// Digits with an optional decimal mark, and with separators only where groups of thousands (or lakhs) have them.
std::optional<double> groupedNumber(std::string_view text, char mark) {
    const std::string_view whole = text.substr(0, std::min(text.find(mark), text.find_first_of("eE")));
    std::string plain;
    int run = 0;
    bool grouped = false;
    for (const char c : whole) {
        if (c >= '0' && c <= '9') {
            plain += c;
            ++run;
        } else {
            if (run < (grouped ? 2 : 1) || run > 3 || plain[0] == '0' || (grouped && run == 2 && c != ','))
                return std::nullopt;
            grouped = true;
            run = 0;
        }
    }
    if (grouped && run != 3)
        return std::nullopt;
    std::string rest(text.substr(whole.size()));
    if (rest.starts_with(mark))
        rest[0] = '.';
    const std::optional<double> value = parseNumber(plain + rest);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

Spelling readNumber(const QString& text) {
    static const QRegularExpression pattern(QStringLiteral(
        R"(^(\()?([-+\x{2212}\x{2013}])? ?\p{Sc}? ?([-\x{2212}])?([.,]?\d(?:[\d.,]|[ '\x{2019}](?=\d))*(?:[eE][-+]?\d+)?)(-)?)"
        R"( ?(?:\p{Sc}|(%|[\p{L}\x{b0}][\p{L}/]{0,9}[23]?))?(\))?$)"));
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch() || match.capturedLength(1) != match.capturedLength(7))
        return {};
    const int minuses = int(match.capturedLength(1) + match.capturedLength(3) + match.capturedLength(5)) +
                        (match.capturedLength(2) > 0 && match.capturedView(2) != u"+");
    if (minuses > 1)
        return {};
    const std::string digits = match.captured(4).toStdString();
    Spelling spelling{.values = {groupedNumber(digits, '.'), groupedNumber(digits, ',')},
                      .unit = match.captured(6).toStdString()};
    const bool percent = spelling.unit == "%";
    for (std::optional<double>& value : spelling.values)
        if (value)
            *value /= (minuses > 0 ? -1 : 1) * (percent ? 100 : 1);
    if (percent)
        spelling.symbol = std::exchange(spelling.unit, {});
    for (const QChar letter : text)
        if (letter.category() == QChar::Symbol_Currency)
            spelling.symbol = QString(letter).toStdString();
    return spelling;
}

int monthNumber(const QString& text) {
    if (text[0].isDigit())
        return text.toInt();
    for (int month = 1; month <= 12; ++month)
        if (QLocale::c().monthName(month).startsWith(text, Qt::CaseInsensitive))
            return month;
    return 0;
}

Spelling readDate(const QString& text) {
    static const QRegularExpression pattern(QStringLiteral(
        R"(^(\d{1,4}|[A-Za-z]{3,9})([-/. ]) ?(\d{1,2}|[A-Za-z]{3,9})(?:\2|,) ?(\d{1,4}))"
        R"((?:(?:T|,? )(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AaPp][Mm])? ?(?:Z|UTC|([-+]\d\d):?(\d\d)?)?)?$)"));
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return {};
    const auto part = [&match](int group) { return match.capturedView(group).toDouble(); };
    double hours = part(5);
    if (match.capturedLength(8) > 0)
        hours = std::fmod(hours, 12) + (match.capturedView(8)[0].toLower() == u'p' ? 12 : 0);
    const double zone = part(9) * 60 + std::copysign(part(10), part(9));
    const double time = ((hours * 60 + part(6) - zone) * 60 + part(7)) / 86400;
    const auto days = [time](int year, const QString& month, const QString& day) -> std::optional<double> {
        const QDate date(year, monthNumber(month), day.toInt());
        return date.isValid() ? std::optional(double(QDate(1899, 12, 30).daysTo(date)) + time) : std::nullopt;
    };

    const QString first = match.captured(1);
    const QString second = match.captured(3);
    const QString third = match.captured(4);
    if (first.size() == 4 && first[0].isDigit()) {
        const auto value = days(first.toInt(), second, third);
        return {.values = {value, value}, .date = true};
    }
    const bool named = first[0].isLetter() || second[0].isLetter();
    const bool shortYear = third.size() == 2 && (named || match.capturedView(2) == u"/"); // 1.2.10 is a version.
    if (third.size() != 4 && !shortYear)
        return {};
    const int year = third.toInt() + (!shortYear ? 0 : third.toInt() < 69 ? 2000 : 1900);
    const auto dayFirst = days(year, second, first);
    const auto monthFirst = days(year, first, second);
    if (named || match.capturedView(2) == u".") {
        const auto value = dayFirst ? dayFirst : monthFirst;
        return {.values = {value, value}, .date = true};
    }
    return {.values = {dayFirst, monthFirst}, .date = true};
}

/// 2024-01, 01/2024, Jan 2024, 2024M01 or 2024-Q1, as its first day.
Spelling readMonth(const QString& text) {
    static const QRegularExpression pattern(
        QStringLiteral(R"(^(?:((?:1[6-9]|2[01])\d\d)(?:[-/M](\d\d)|[- ]([A-Za-z]{3,9})|[- ]?Q([1-4])))$)"
                       R"(|^(?:(\d\d?)[-/]|([A-Za-z]{3,9})[- ]|Q([1-4])[- ])((?:1[6-9]|2[01])\d\d)$)"));
    constexpr qsizetype longest = 14; // September 2024.
    if (text.size() > longest || text.contains(u'.') || text.contains(u','))
        return {};
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return {};
    const auto either = [&match](int a, int b) { return match.captured(match.capturedLength(a) > 0 ? a : b); };
    const QString month = either(2, 5) + either(3, 6);
    const QDate date(either(1, 8).toInt(), month.isEmpty() ? 3 * either(4, 7).toInt() - 2 : monthNumber(month), 1);
    if (!date.isValid())
        return {};
    const auto days = double(QDate(1899, 12, 30).daysTo(date));
    return {.values = {days, days}, .date = true};
}

/// A week of ISO 8601, such as 2024-W05, as its Monday.
Spelling readWeek(const QString& text) {
    static const QRegularExpression pattern(
        QStringLiteral(R"(^((?:1[6-9]|2[01])\d\d)[- ]?W(0?[1-9]|[1-4]\d|5[0-3])$)"));
    if (!text.contains(u'W'))
        return {};
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return {};
    const QDate inFirstWeek(match.capturedView(1).toInt(), 1, 4);
    const double days = double(QDate(1899, 12, 30).daysTo(inFirstWeek)) + 1 - inFirstWeek.dayOfWeek() +
                        7 * (match.capturedView(2).toDouble() - 1);
    return {.values = {days, days}, .date = true};
}

/// A time of day or a duration is a fraction of a day, as in spreadsheets.
Spelling readTime(const QString& text) {
    static const QRegularExpression pattern(QStringLiteral(R"(^(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$)"));
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return {};
    const double days = ((match.capturedView(1).toDouble() * 60 + match.capturedView(2).toDouble()) * 60 +
                         match.capturedView(3).toDouble()) /
                        86400;
    return {.values = {days, days}};
}

} // namespace

bool meansMissing(std::string_view text) {
    return isOneOf(text, {"", "?", "na", "n/a", "nan", "-nan", "null", "<na>", "nat", "\\n", "#n/a", "#div/0!",
                          "#value!", "#ref!", "#num!", "#name?", "#null!"}) &&
           text != "Nat" && text != "Na" && text != "Nan";
}

bool meansNoNumber(std::string_view text) {
    return isOneOf(
        text, {"-", "--", "---", "\u2013", "\u2014", ".", "..", "*", "none", "nil", "missing", "n.a.", "na", "nan"});
}

Spelling readSpelling(std::string_view text) {
    constexpr std::size_t longest = 64;
    const auto mayBeDigit = [](unsigned char c) { return (c >= '0' && c <= '9') || c == 0xef; }; // Full-width ones too.
    if (text.size() > longest || std::ranges::none_of(text, mayBeDigit))
        return {};
    const QString plain =
        QString::fromUtf8(text.data(), qsizetype(text.size())).normalized(QString::NormalizationForm_KC);
    for (const auto read : {readMonth, readWeek, readNumber, readDate, readTime})
        if (Spelling spelling = read(plain); spelling.valid())
            return spelling;
    return {};
}

void ConventionVote::add(const Spelling& spelling) {
    if (spelling.values[0].has_value() != spelling.values[1].has_value())
        ++votes[spelling.values[1].has_value()];
}

std::string dateText(double days) {
    if (!(std::abs(days) < 3e6))
        return exactNumber(days);
    const QDateTime time =
        QDateTime::fromSecsSinceEpoch(std::llround((days - daysAtUnixEpoch) * 86400), QTimeZone::utc());
    return time.toString(days == std::floor(days) ? u"yyyy-MM-dd" : u"yyyy-MM-dd HH:mm:ss").toStdString();
}

} // namespace hebb
