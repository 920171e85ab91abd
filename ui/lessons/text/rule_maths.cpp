#include "ui/lessons/text/rule_maths.h"

#include "core/layers/typed_rule.h"
#include "ui/lessons/text/markup.h"
#include "ui/lessons/text/maths_symbols.h"

#include <QRegularExpression>

namespace hebb {

QStringList mathsOf(const TypedRule& rule, const RuleColours& colours) {
    static const QRegularExpression token(R"((\^?)\s*([A-Za-z_]\w*|[\d.]+(?:[eE][-+]?\d+)?|\S))");
    const auto symbol = [&](const QString& word) -> QString {
        if (word == "x" || word == "w")
            return coloured(word == "x" ? colours.input : colours.weight, R"(\mathbf{)" + word + '}');
        if (word.size() == 4 && word.endsWith("bar") && word[0].isLetter())
            return R"(\bar{)" + word.left(1) + '}';
        if (const QString stem = word.section('_', 0, 0);
            mathsSymbols().value(stem, " ")[0].script() == QChar::Script_Greek)
            return '\\' + stem + (stem == word ? " " : R"(_{\text{)" + literal(word.section('_', 1)) + "}}");
        const bool plain = word.size() == 1 && (word[0].isLetter() || QString("+-=<>(),/").contains(word));
        return plain ? word : R"(\text{)" + literal(word) + '}';
    };
    QStringList statements;
    for (const std::string& statement : rule.statements) {
        QString maths;
        for (const QRegularExpressionMatch& match : token.globalMatch(QString::fromStdString(statement))) {
            const QString word = match.captured(2);
            const std::optional<int> changed = rule.find(word.mid(1).toStdString());
            const QString piece = word == "*"    ? (match.captured(1).isEmpty() ? R"(\cdot )" : "")
                                  : word == "dw" ? coloured(colours.step, R"(\Delta\mathbf{w})")
                                  : word.startsWith('d') && changed && rule.variables[*changed].changes
                                      ? R"(\Delta )" + symbol(word.mid(1))
                                      : symbol(word);
            maths += match.captured(1).isEmpty()  ? piece
                     : word == "(" || word == "-" ? R"(\text{^})" + piece
                                                  : "^{" + piece + '}';
        }
        static const QRegularExpression needlessDot(R"(\\cdot (?!\\text|-))");
        statements.append('$' + maths.replace(needlessDot, R"(\,)").trimmed() + '$');
    }
    return statements;
}

} // namespace hebb
