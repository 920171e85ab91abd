#pragma once

#include "ui/document/document.h"
#include "ui/theme/parts.h"

namespace hebb {

class SampleButton;

/// The bundled data sets, each as a picture that opens it. The pictures are made while it is on show.
class SampleGallery : public Card {
    Q_OBJECT
public:
    explicit SampleGallery(Document& document);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void loadNext();

    Document& m_document;
    std::vector<SampleButton*> m_buttons;
    size_t m_loaded = 0;
    JobRunner m_runner;
};

} // namespace hebb
