#pragma once

#include <QPushButton>

namespace hebb {

class Document;

/// Names the data that is open, and has the menu that opens other data.
class DataButton : public QPushButton {
    Q_OBJECT
public:
    explicit DataButton(Document& document, QWidget* parent = nullptr);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void showData();

    Document& m_document;
    QString m_name;
    QString m_facts;
};

} // namespace hebb
