#pragma once

#include "core/layers/typed_rule.h"
#include "ui/widgets/option_editor.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QPlainTextEdit;

namespace hebb {

/// A typed learning rule: a list of presets, the text, and a slider for each parameter, which rewrites the text.
/// A fault is underlined and explained, and only sound rules are passed on.
class RuleEditor : public QWidget {
    Q_OBJECT
public:
    /// If `none` is given, it is the list's word for having no rule, and the rule may be empty.
    RuleEditor(const QString& label, const QString& none, QWidget* parent = nullptr);

    /// Takes a sound rule or a preset's name. Given what it has already, it leaves a half-typed text alone.
    void setRule(const std::string& rule);
    /// Takes what has been typed without waiting for a pause. Returns the rule, unless it has a fault.
    std::optional<std::string> commit();

signals:
    void edited(const std::string& rule);

private:
    void choose(const std::string& rule);
    void replaceText(const std::string& text);
    void showRule();
    void showFault(const ExpressionError& error);
    void addSlider(int index);

    bool m_optional;
    std::string m_value;
    TypedRule m_rule; ///< Of m_value.
    QComboBox* m_presets;
    QPlainTextEdit* m_text;
    QLabel* m_fault;
    QGridLayout* m_sliderGrid;
    QList<QWidget*> m_sliders;
    QTimer m_pause;
};

/// A button that names the rule of an option, and opens a RuleEditor on it.
[[nodiscard]] OptionEditor makeRuleButton(const OptionInfo& option,
                                          const std::function<void(const std::string&)>& edited);

} // namespace hebb
