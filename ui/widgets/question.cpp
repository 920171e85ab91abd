#include "ui/widgets/question.h"

#include <QMessageBox>
#include <QPushButton>

namespace hebb {

void ask(QWidget* window, const char* name, const QString& title, const QString& question,
         const std::vector<Answer>& answers) {
    if (window->findChild<QMessageBox*>(name) != nullptr)
        return;
    auto* box = new QMessageBox(QMessageBox::Question, title, question, QMessageBox::NoButton, window);
    box->setObjectName(name);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(box, &QDialog::finished, box, [box] { box->setObjectName(QString()); });
    for (const Answer& answer : answers) {
        QPushButton* button =
            box->addButton(answer.text, answer.then ? QMessageBox::AcceptRole : QMessageBox::RejectRole);
        button->setObjectName(answer.name);
        if (&answer == answers.data())
            box->setDefaultButton(button);
        if (answer.then)
            QObject::connect(button, &QPushButton::clicked, window, answer.then, Qt::QueuedConnection);
    }
    box->open();
}

} // namespace hebb
