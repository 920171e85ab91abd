#include "ui/lessons/lesson_frame.h"

#include "core/base/error.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/files_menu.h"
#include "ui/lessons/knob_panel.h"
#include "ui/lessons/lesson_editor.h"
#include "ui/lessons/lesson_picker.h"
#include "ui/lessons/lesson_stage.h"
#include "ui/lessons/text/markup_label.h"
#include "ui/lessons/text_panel.h"
#include "ui/lessons/transport_bar.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QScreen>
#include <QShortcut>
#include <QToolButton>

namespace hebb {

LessonFrame::LessonFrame(QWidget* parent)
    : QWidget(parent), m_picker(new LessonPicker), m_files(new FilesMenu(m_player, *m_picker, this)),
      m_body(new QHBoxLayout), m_text(new TextPanel(m_player)), m_stage(new LessonStage(m_player)),
      m_formula(new MarkupLabel("formula", MarkupLabel::Fit::Line)),
      m_numbers(new MarkupLabel("numbers", MarkupLabel::Fit::Line)) {
    setObjectName("lessonFrame");
    setWindowTitle(tr("Hebbench lessons"));
    setAttribute(Qt::WA_WindowPropagation);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 6, 8, 6);
    column->setSizeConstraint(QLayout::SetNoConstraint); // A projector gives what room it has.
    column->addLayout(makeTopRow());
    auto* middle = new QHBoxLayout;
    auto* preview = new QVBoxLayout;
    column->addLayout(m_body, 1);
    m_body->setSpacing(10);
    m_body->addLayout(preview, 1);
    preview->setSpacing(6);
    preview->addLayout(middle, 1);
    middle->setSpacing(10);
    middle->addWidget(m_text);
    middle->addWidget(m_stage, 1);
    preview->addWidget(makeEquation());
    preview->addWidget(new KnobPanel(m_player));

    connect(m_files, &FilesMenu::newLessonRequested, this, [this] {
        const LessonFile first = loadLesson(bundledLessons().front());
        editor().edit({.title = tr("My lesson").toStdString(),
                       .demonstrations = {{first.demonstrationAt(0).kind, stateAt(first, 0)}},
                       .steps = {LessonStep()}},
                      0, {});
    });
    connect(m_picker, &LessonPicker::draftChosen, this, [this](const QString& path) {
        try {
            editor().resumeDraft(path);
        } catch (const InputError& error) {
            m_files->showError(error.what());
        }
    });
    connect(m_text, &TextPanel::handInRequested, m_files, &FilesMenu::askToSaveAnswers);
    connect(&m_player, &LessonPlayer::sceneChanged, this, [this] {
        m_formula->setMarkup(m_player.scene().formula);
        m_numbers->setMarkup(m_player.scene().numbers);
    });
    connect(m_files, &FilesMenu::datasetSent, this, [this] { setPresenting(false); });
}

LessonFrame::~LessonFrame() = default;

LessonEditor& LessonFrame::editor() {
    if (m_editor)
        return *m_editor;
    m_editor = std::make_unique<LessonEditor>(m_player, draftsFolder());
    QFont usual = parentWidget()->font(); // It does not grow with the lesson's text.
    usual.setPixelSize(parentWidget()->fontInfo().pixelSize());
    m_editor->setFont(usual);
    m_body->insertWidget(0, m_editor.get());
    m_editor->hide();
    connect(m_editor.get(), &LessonEditor::openChanged, this, &LessonFrame::showControls);
    connect(m_editor.get(), &LessonEditor::openChanged, m_picker, &LessonPicker::fill);
    connect(m_editor.get(), &LessonEditor::saved, m_picker, &LessonPicker::showOpened);
    connect(m_editor.get(), &LessonEditor::fileWanted, m_files, &FilesMenu::run);
    connect(m_editor.get(), &LessonEditor::finished, this, [this] {
        const int step = m_player.textStep();
        if (m_files->openLesson(m_picker->shown()) || m_files->openLesson(m_picker->itemData(0).toString()))
            m_player.goToTextStep(step);
    });
    return *m_editor;
}

bool LessonFrame::hasUnsavedEdits() const {
    return m_editor && m_editor->isModified();
}

void LessonFrame::showControls() {
    const bool editing = m_editor && m_editor->isOpen();
    if (m_editor)
        m_editor->setVisible(editing && !isWindow());
    m_picker->setEnabled(!editing);
    m_editButton->setVisible(!editing && !isWindow());
    m_filesButton->setVisible(!isWindow());
    fitText();
}

QLayout* LessonFrame::makeTopRow() {
    connect(m_picker, &LessonPicker::chosen, m_files, &FilesMenu::openLesson);
    new QShortcut(Qt::Key_L, this, m_picker, &QComboBox::showPopup);

    QToolButton* files = m_filesButton = new QToolButton;
    files->setObjectName("lessonFilesButton");
    files->setText(tr("Files"));
    files->setToolTip(tr("Open, save, export, or send points to the workbench (F)"));
    files->setMenu(m_files);
    files->setPopupMode(QToolButton::InstantPopup);
    new QShortcut(Qt::Key_F, this, files,
                  [this] { m_files->popup(m_filesButton->mapToGlobal(m_filesButton->rect().bottomLeft())); });

    m_editButton = new QToolButton;
    m_editButton->setObjectName("editLesson");
    m_editButton->setText(tr("Edit"));
    m_editButton->setToolTip(tr("Change this lesson's steps, text and questions, and save it as your own"));
    connect(m_editButton, &QToolButton::clicked, this, [this] {
        editor().edit(m_player.file(), m_player.textStep(), m_picker->showsOwn() ? m_picker->shown() : QString());
    });

    m_present = addAction(tr("Present"), this, [this] { setPresenting(!isWindow()); });
    m_present->setObjectName("present");
    m_present->setShortcuts({Qt::Key_P});
    m_present->setToolTip(tr("Full screen, with large text and thick lines (P; Esc leaves it)"));
    auto* present = new QToolButton;
    present->setDefaultAction(m_present);

    auto* row = new QHBoxLayout;
    row->setSpacing(10);
    m_picker->setMinimumWidth(140); // On a small screen it gives way.
    row->addWidget(m_picker);
    row->addWidget(new TransportBar(m_player), 1);
    row->addWidget(m_editButton);
    row->addWidget(files);
    row->addWidget(present);
    return row;
}

QWidget* LessonFrame::makeEquation() {
    auto* box = new QWidget;
    box->setAutoFillBackground(true);
    box->setBackgroundRole(QPalette::Base);
    auto* lines = new QVBoxLayout(box);
    lines->setContentsMargins(6, 3, 6, 3);
    lines->setSpacing(0);
    lines->addWidget(m_formula);
    lines->addWidget(m_numbers);
    return box;
}

void LessonFrame::setPresenting(bool presenting) {
    if (presenting == isWindow())
        return;
    m_present->setText(presenting ? tr("Leave") : tr("Present"));
    m_present->setShortcuts(presenting ? QList<QKeySequence>{Qt::Key_P, Qt::Key_Escape}
                                       : QList<QKeySequence>{Qt::Key_P});
    const QRect wholeScreen = screen()->geometry();
    setWindowState(Qt::WindowNoState);
    setWindowFlag(Qt::Window, presenting);
    if (presenting) {
        qApp->installEventFilter(this);
        setGeometry(wholeScreen);
        showFullScreen();
    } else {
        qApp->removeEventFilter(this);
        show();
    }
    m_player.setPresenting(presenting);
    showControls();
    activateWindow();
    m_stage->setFocus();
}

void LessonFrame::fitText() {
    // Text grows with the room: gently on a desk, and as far as it can for the back of a hall.
    const int across = std::max(0, width() - (m_editor && !m_editor->isHidden() ? m_editor->width() : 0));
    const double room = std::min(across / 1280.0, height() / 720.0);
    const double usual = parentWidget()->fontInfo().pixelSize();
    const double size = std::max(usual, isWindow() ? 17 * room : std::min(14 * room + 1, 1.5 * usual));
    QFont larger = parentWidget()->font();
    larger.setPixelSize(int(size));
    setFont(larger);
    larger.setPixelSize(int(isWindow() ? size : 1.1 * size));
    m_text->setFont(larger);
    m_stage->setTextScale(isWindow() ? 1.05 : 0.92);
    m_text->setFixedWidth(std::min(int(24 * size), across * 3 / 10));

    larger.setPixelSize(int(1.2 * size));
    m_formula->setFont(larger);
    m_formula->setFixedHeight(int(2.3 * size));
    m_numbers->setFixedHeight(int(1.55 * size));
}

bool LessonFrame::eventFilter(QObject* /*watched*/, QEvent* event) {
    // Esc belongs to an open list. Qt closes the list without claiming the key, so it would also end presenting.
    if (event->type() == QEvent::ShortcutOverride && QApplication::activePopupWidget() != nullptr &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape)
        event->accept();
    return false;
}

void LessonFrame::showEvent(QShowEvent* /*event*/) {
    m_player.setShown(true);
}

void LessonFrame::hideEvent(QHideEvent* /*event*/) {
    m_player.setShown(false);
}

void LessonFrame::closeEvent(QCloseEvent* event) {
    event->ignore();
    QMetaObject::invokeMethod(this, [this] { setPresenting(false); }, Qt::QueuedConnection);
}

void LessonFrame::resizeEvent(QResizeEvent* /*event*/) {
    fitText();
}

} // namespace hebb
