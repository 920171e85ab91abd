#include "ui/pages/learn/sample_gallery.h"

#include "core/io/import/samples.h"
#include "core/io/read_dataset.h"
#include "ui/charts/layout/colouring.h"
#include "ui/pages/learn/preview.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>

namespace hebb {

class SampleButton : public QAbstractButton {
public:
    explicit SampleButton(const Sample& sample) {
        const QString title = QString::fromStdString(sample.title); // "Iris (150 flowers)"
        setObjectName(QString::fromStdString("sample:" + sample.name));
        setText(title.section(" (", 0, 0));
        m_detail = title.section(" (", 1).remove(')');
        setToolTip(QString("%1\n%2").arg(title, QString::fromStdString(sample.credit)));
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    }

    void setPanel(Panel panel) {
        m_panel = std::move(panel);
        update();
    }

    void setOpen(bool open) {
        m_open = open;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        drawPanel(painter, rect(), m_open ? colours().selection : colours().window,
                  m_open || underMouse() || hasFocus() ? colours().accent : colours().border, controlRadius);
        QRectF room = QRectF(rect()).adjusted(8, 8, -8, -6);
        for (const TextRole role : {TextRole::Note, TextRole::Label}) {
            painter.setFont(fontOf(role));
            painter.setPen(role == TextRole::Note ? colours().muted : colours().text);
            const QFontMetricsF metrics(painter.font());
            painter.drawText(
                room, Qt::AlignLeft | Qt::AlignBottom,
                metrics.elidedText(role == TextRole::Note ? m_detail : text(), Qt::ElideRight, room.width()));
            room.setBottom(room.bottom() - metrics.height());
        }
        room.setBottom(room.bottom() - 6);
        if (m_panel && room.isValid())
            std::visit([&](const auto& content) { paintContent(painter, room, content); }, m_panel->content);
    }

private:
    static void paintContent(QPainter& painter, const QRectF& room, const Tiles& tiles) {
        const int columns = 3;
        const double pitch = room.width() / columns;
        const int rows = std::max(1, int(std::round(room.height() / pitch)));
        const double side = std::min(pitch, room.height() / rows);
        const QPointF corner = room.center() - QPointF(columns, rows) * side / 2;
        const int count = std::min(columns * rows, int(tiles.pixels.size() / tiles.shape.values()));
        for (int tile = 0; tile < count; ++tile) {
            const int row = tile / columns;
            painter.drawImage(QRectF(corner + QPointF(tile % columns, row) * side, QSizeF(side - 2, side - 2)),
                              tileImage(tiles, tile));
        }
    }

    static void paintContent(QPainter& painter, const QRectF& room, const Plot& plot) {
        PlotScales scales = fitScales(plot);
        std::tie(scales.x.from, scales.x.to) = std::pair(room.left(), room.right());
        std::tie(scales.y.from, scales.y.to) = std::pair(room.bottom(), room.top());
        painter.setPen(Qt::NoPen);
        for (const Series& series : plot.series) {
            painter.setBrush(colourOf(series, {.background = colours().card}));
            for (const QPointF& point : series.points)
                painter.drawEllipse(scales.position(point), 1.5, 1.5);
        }
    }

    QString m_detail;
    std::optional<Panel> m_panel;
    bool m_open = false;
};

SampleGallery::SampleGallery(Document& document) : m_document(document) {
    setObjectName("gallery");
    auto* heading = new QHBoxLayout;
    heading->setSpacing(10);
    heading->addWidget(makeLabel(TextRole::Heading, tr("Try other data")));
    heading->addWidget(
        makeParagraph(TextRole::Muted, "galleryHint", tr("Choose a sample, or drop a file of your own on the window.")),
        1);
    column().addLayout(heading);
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    column().addLayout(row, 1);
    for (const Sample& sample : samples()) {
        row->addWidget(m_buttons.emplace_back(new SampleButton(sample)), 1);
        connect(m_buttons.back(), &QAbstractButton::clicked, this,
                [this, &sample] { m_document.openData("sample:" + sample.name); });
    }
    connect(&document, &Document::dataChanged, this, [this] {
        for (SampleButton* button : m_buttons)
            button->setOpen(button->objectName().toStdString() == m_document.settings().source);
        loadNext();
    });
    connect(&m_runner, &JobRunner::finished, this, &SampleGallery::loadNext);
}

void SampleGallery::showEvent(QShowEvent* /*event*/) {
    loadNext();
}

void SampleGallery::hideEvent(QHideEvent* /*event*/) {
    m_runner.stop();
}

void SampleGallery::loadNext() {
    // The user's own data is read first.
    const bool reading = m_document.loader().state() != JobRunner::State::Idle;
    if (!isVisible() || reading || m_loaded == m_buttons.size() || m_runner.state() != JobRunner::State::Idle)
        return;
    m_runner.start([this, source = "sample:" + samples()[m_loaded].name](const Job& job) -> Delivery {
        return [this, chart = dataPreviewChart(readDataset(source, {}, job.control), job.control)] {
            m_buttons[m_loaded++]->setPanel(chart.panels.front());
        };
    });
}

} // namespace hebb
