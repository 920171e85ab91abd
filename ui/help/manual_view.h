#pragma once

#include <QTextBrowser>

namespace hebb {

/// A page of the manual, with what Qt's Markdown leaves out: anchors, ruled tables, and images that fit.
class ManualView : public QTextBrowser {
    Q_OBJECT
public:
    explicit ManualView(QWidget* parent = nullptr);

    /// Marks these words on this page and on those that follow.
    void highlight(const QStringList& words);
    QVariant loadResource(int type, const QUrl& url) override;

protected:
    void doSetSource(const QUrl& url, QTextDocument::ResourceType type) override;

private:
    void finishPage(const QUrl& url);
    void markWords();

    QStringList m_words;
};

} // namespace hebb
