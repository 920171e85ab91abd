#include "tests/core/io/reader_test.h"
#include "ui/pages/data/import_dialog.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>

using namespace hebb;

namespace {

template <class Widget>
Widget* child(const QWidget& parent, const char* name) {
    auto* found = parent.findChild<Widget*>(name);
    if (!found)
        qFatal("There is no widget %s.", name);
    return found;
}

/// Chooses an item as a user does, from the open menu.
void choose(QComboBox* menu, const QString& text) {
    menu->showPopup();
    menu->view()->setCurrentIndex(menu->model()->index(menu->findText(text), 0));
    QTest::keyClick(menu->view(), Qt::Key_Return);
}

} // namespace

class TestImportDialog : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { JobRunner::waitForAll(); }

    void changingAGuessKeepsTheOtherChoices() {
        const Scratch scratch;
        ImportDialog dialog(scratch.write("t.csv", "kind;a;b;c\nx;1;5;2\ny;2;7;9\nx;4;1;3\ny;3;2;8\n"), {});
        dialog.show();
        const auto change = [&dialog](const char* menu, const char* text) {
            choose(child<QComboBox>(dialog, menu), text);
            QTRY_VERIFY(child<QLabel>(dialog, "importShape")->text() != "Reading...");
        };
        const auto uses = [&dialog] {
            QStringList texts;
            for (const char* menu : {"use1", "use2", "use3", "use4"})
                texts << child<QComboBox>(dialog, menu)->currentText();
            return texts;
        };
        QTRY_VERIFY(dialog.dataset());
        change("use2", "Target");
        change("use3", "Left out");
        change("use4", "Categories");
        const QStringList chosen{"Categories", "Target", "Left out", "Categories"};
        change("separatorMenu", "Semicolon");
        QCOMPARE(uses(), chosen);
        change("separatorMenu", "Tab"); // One column, so none of the chosen ones.
        change("separatorMenu", "Semicolon");
        QCOMPARE(uses(), chosen);
        change("headerMenu", "No"); // The same columns under other names.
        QCOMPARE(uses(), chosen);
        QCOMPARE(dialog.options().target, std::vector<std::string>{"column 2"});
    }

    void importDialogTakesCorrections() {
        const Scratch scratch;
        ImportDialog dialog(scratch.write("t.csv", "kind;when;code;size\na;01/02/2024;1;1,5\nb;03/04/2024;2;2,5\n"),
                            {});
        dialog.show();
        auto* open = child<QPushButton>(dialog, "importOpen");
        QTRY_VERIFY(child<QLabel>(dialog, "importShape")->text().contains("two ways"));
        QVERIFY(!open->isEnabled());
        choose(child<QComboBox>(dialog, "datesMenu"), "Day first");
        QTRY_VERIFY(open->isEnabled());
        QCOMPARE(child<QComboBox>(dialog, "separatorMenu")->currentText(), "Semicolon (guessed)");
        QVERIFY(!child<QComboBox>(dialog, "samples-inMenu")->isVisible());

        for (const auto& [menu, use] : {std::pair("use1", "Target"), {"use3", "Categories"}, {"use2", "Left out"}}) {
            choose(child<QComboBox>(dialog, menu), use);
            QTRY_VERIFY(open->isEnabled());
        }
        auto* group = child<QLineEdit>(dialog, "groupText");
        QTest::keyClicks(group, "nothing\r");
        QTRY_VERIFY(child<QLabel>(dialog, "importShape")->text().contains("no column"));
        group->selectAll();
        QTest::keyClicks(group, "\b\r");
        QTRY_VERIFY(open->isEnabled());
        QTest::mouseClick(open, Qt::LeftButton);
        QCOMPARE(dialog.result(), QDialog::Accepted);
        QCOMPARE(spelt(*dialog.dataset()), "code: [1] [2] | size: 1.5 2.5 > kind: [a] [b]");
        QCOMPARE(spelt(readDataset(dialog.source(), dialog.options())), spelt(*dialog.dataset()));
    }
};

QTEST_MAIN(TestImportDialog)
#include "test_import_dialog.moc"
