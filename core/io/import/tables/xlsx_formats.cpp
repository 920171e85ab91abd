#include "core/io/import/tables/xlsx_formats.h"

#include <QRegularExpression>

// ECMA-376 part 1, 18.8.30 and 18.8.31.
namespace hebb {

NumberFormat builtInFormat(int id) {
    const bool western = id >= 14 && id <= 22;
    const bool eastAsian = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    const bool thai = (id >= 71 && id <= 77) || id == 81;
    return {.date = western || eastAsian || thai};
}

NumberFormat customFormat(const QString& code) {
    // Quoted text, colours and locales in brackets, and the character after \ (itself), _ (its width) or * (a filler).
    static const QRegularExpression literals(QStringLiteral(R"("[^"]*"|\[[^\]]*\]|[\\_*].)"));
    static const QRegularExpression elapsed(QStringLiteral(R"(\[(h+|m+|s+)\])"));
    const QString whole = code.left(255).toLower();
    const QString bare = QString(whole).remove(literals);
    if (bare.size() > 1 && bare.count(u'0') == bare.size())
        return {.digits = int(bare.size())};
    // Beside seconds alone, m is the minutes of a duration. Digits mark a number, whatever letters go with them.
    const bool month = bare.contains(u'm') && !bare.contains(u's');
    const bool number = bare.contains(u'#') || (bare.contains(u'0') && !bare.contains(u"s.0"));
    return {.date = !number && !whole.contains(elapsed) &&
                    (bare.contains(u'y') || bare.contains(u'd') || bare.contains(u'h') || month)};
}

} // namespace hebb
