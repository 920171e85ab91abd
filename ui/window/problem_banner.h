#pragma once

#include <QFrame>

class QLabel;

namespace hebb {

/// Says what went wrong without getting in the way. It is hidden while there is nothing to say.
class ProblemBanner : public QFrame {
    Q_OBJECT
public:
    explicit ProblemBanner(QWidget* parent = nullptr);

    void setMessage(const QString& message);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_text;
};

} // namespace hebb
