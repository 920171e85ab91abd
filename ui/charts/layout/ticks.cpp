#include "ui/charts/layout/ticks.h"

#include "core/io/import/tables/cell_text.h"

#include <QDate>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

using Ticks = std::vector<Tick>;

QString withMinusSign(QString text) {
    return text.replace(u'-', u'−');
}

QString powerOfTen(int exponent) {
    QString text = "10";
    for (const QChar digit : QString::number(exponent))
        text += digit == u'-' ? QChar(u'⁻') : QStringView(u"⁰¹²³⁴⁵⁶⁷⁸⁹")[digit.digitValue()];
    return text;
}

int decadeOf(double value) {
    return int(std::floor(std::log10(value) + 1e-9));
}

/// The multiples of mantissa x 10^exponent within the range, all with the same number of decimals.
Ticks multiples(double low, double high, double mantissa, int exponent) {
    const double step = mantissa * std::pow(10.0, exponent);
    const int lastDigit = exponent - (mantissa == std::floor(mantissa) ? 0 : 1);
    const int magnitude = decadeOf(std::max(std::abs(low), std::abs(high)));
    const bool scientific = magnitude >= 6 || magnitude <= -5;
    const double first = std::ceil(low / step - 1e-9);
    Ticks ticks;
    for (int k = 0; k < 100 && first + k <= high / step + 1e-9; ++k) {
        const double value = (first + k) * step + 0.0; // Adding zero turns -0 into 0.
        QString text = "0";
        if (!scientific)
            text = QString::number(value, 'f', std::max(0, -lastDigit));
        else if (value != 0)
            text = QString::number(value / std::pow(10.0, magnitude), 'f', std::max(0, magnitude - lastDigit)) + u'×' +
                   powerOfTen(magnitude);
        ticks.push_back({value, withMinusSign(text)});
    }
    return ticks;
}

Ticks decades(const Scale& scale, const std::vector<int>& mantissas, int stride) {
    const bool plain = scale.low > -3.7 && scale.high < 4.7;
    Ticks ticks;
    for (int exponent = int(std::floor(scale.low / stride)) * stride; exponent <= scale.high + 1e-9;
         exponent += stride) {
        for (const int mantissa : mantissas) {
            const double coordinate = exponent + std::log10(mantissa);
            if (coordinate < scale.low - 1e-9 || coordinate > scale.high + 1e-9 || std::abs(coordinate) > 307)
                continue;
            const double value = mantissa * std::pow(10.0, exponent);
            const QString factor = mantissa == 1 ? QString() : QString::number(mantissa) + u'×';
            ticks.push_back(
                {value, plain ? QString::number(value, 'f', std::max(0, -exponent)) : factor + powerOfTen(exponent)});
        }
    }
    return ticks;
}

QDate dayZero() {
    return {1899, 12, 30};
}

/// Every so many minutes, from a Monday's midnight. A tick at midnight gives its day, and another its time.
Ticks everyMinutes(const Scale& scale, int minutes) {
    constexpr double monday = 2;
    const double step = minutes / 1440.0;
    const double first = std::ceil((scale.low - monday) / step);
    Ticks ticks;
    for (int k = 0; monday + (first + k) * step <= scale.high; ++k) {
        const qint64 minute = qint64(first + k) * minutes;
        const QDate day = dayZero().addDays(qint64(monday + std::floor(double(minute) / 1440)));
        ticks.push_back({monday + (first + k) * step,
                         minute % 1440 == 0 ? day.toString(ticks.empty() && step >= 1 ? u"d MMM yyyy" : u"d MMM")
                                            : QTime(0, 0).addSecs(int(minute % 1440) * 60).toString(u"HH:mm")});
    }
    return ticks;
}

Ticks everyMonths(const Scale& scale, int months) {
    const int years = std::max(1, months / 12);
    const QDate start(std::max(1, dayZero().addDays(qint64(scale.low)).year() / years * years), 1, 1);
    Ticks ticks;
    for (QDate day = start; double(dayZero().daysTo(day)) <= scale.high; day = day.addMonths(months))
        if (const auto value = double(dayZero().daysTo(day)); value >= scale.low)
            ticks.push_back({value, day.toString(months >= 12 ? u"yyyy" : u"MMM yyyy")});
    return ticks;
}

} // namespace

QString dateLabel(double days) {
    return QString::fromStdString(dateText(days));
}

std::vector<Tick> roundTicks(const Scale& scale, bool integer, double spacing,
                             const std::function<double(const QString&)>& extent, bool dates) {
    // Candidates come from dense to sparse, and the search ends at the first that is roomy or has under two ticks.
    Ticks best;
    const auto settles = [&](const Ticks& ticks) {
        if (ticks.size() < 2) {
            if (best.empty())
                best = ticks;
            return true;
        }
        bool roomy = true;
        for (size_t i = 1; i < ticks.size(); ++i) {
            const double gap = std::abs(scale.position(ticks[i].value) - scale.position(ticks[i - 1].value));
            if (gap < (extent(ticks[i].text) + extent(ticks[i - 1].text)) / 2)
                return false;
            roomy = roomy && gap >= spacing;
        }
        best = ticks;
        return roomy;
    };

    const double span = scale.high - scale.low;
    if (dates && !scale.log && scale.low > -6e5 && scale.high < 3e6 && span > 2.0 / 1440) {
        constexpr double mostTicks = 14;
        for (const int minutes : {1, 5, 15, 30, 60, 180, 360, 720, 1440, 2 * 1440, 7 * 1440, 14 * 1440})
            if (span * 1440 / minutes < mostTicks && settles(everyMinutes(scale, minutes)))
                return best;
        for (const int months : {1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24000})
            if (span / 30.4 / months < mostTicks && settles(everyMonths(scale, months)))
                break;
        return best;
    }
    if (scale.log && span >= 0.9) {
        if (span < 3 && (settles(decades(scale, {1, 2, 5}, 1)) || settles(decades(scale, {1, 3}, 1))))
            return best;
        for (const int stride : {1, 2, 3, 5, 10, 20, 50, 100, 200})
            if (span / stride < 30 && settles(decades(scale, {1}, stride)))
                break;
        return best;
    }

    const double low = scale.untransformed(scale.low);
    const double high = scale.untransformed(scale.high);
    const double finest = (high - low) / std::clamp(scale.length() / spacing * 2, 4.0, 11.0);
    if (!(finest > 0))
        return best;
    const int start = integer ? std::max(0, decadeOf(finest)) : decadeOf(finest);
    for (int exponent = start; exponent < start + 3; ++exponent) {
        for (const double mantissa : {1.0, 2.0, 2.5, 5.0}) {
            const bool awkward = mantissa == 2.5 && (exponent == 0 || exponent < -1); // It would add a decimal.
            if (!awkward && mantissa * std::pow(10.0, exponent) >= finest &&
                settles(multiples(low, high, mantissa, exponent)))
                return best;
        }
    }
    return best;
}

std::vector<double> minorTicks(const Scale& scale, double spacing) {
    std::vector<double> values;
    if (scale.log && scale.length() / (scale.high - scale.low) * std::log10(10.0 / 9) >= spacing)
        for (const Tick& tick : decades(scale, {2, 3, 4, 5, 6, 7, 8, 9}, 1))
            values.push_back(tick.value);
    return values;
}

} // namespace hebb
