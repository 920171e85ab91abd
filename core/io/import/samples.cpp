#include "core/io/import/samples.h"

#include <QtGlobal>

// A static library's resources are linked only if something refers to them, and the macro works in no namespace.
static void registerSamples() {
    Q_INIT_RESOURCE(samples);
}

namespace hebb {

const std::vector<Sample>& samples() {
    [[maybe_unused]] static const bool registered = (registerSamples(), true);
    static const std::vector<Sample> table{
        {"mnist", "MNIST digits (5000 of 28x28)",
         "Yann LeCun, Corinna Cortes and Christopher Burges; subset by Sebastian Raschka. CC BY-SA 3.0.",
         ":/samples/mnist.npz"},
        {"digits", "Small digits (1797 of 8x8)",
         "Ethem Alpaydin and Cenk Kaynak; UCI Machine Learning Repository. CC BY 4.0.", ":/samples/digits.npz"},
        {"auto-mpg", "Auto-MPG (fuel use of 392 cars)",
         "StatLib and Ross Quinlan; UCI Machine Learning Repository. CC BY 4.0.", ":/samples/auto-mpg.csv"},
        {"segment", "Image segment (2310 regions)",
         "Vision Group, University of Massachusetts; UCI Machine Learning Repository. CC BY 4.0.",
         ":/samples/segment.csv"},
        {"iris", "Iris (150 flowers)", "Edgar Anderson and Ronald Fisher; UCI Machine Learning Repository. CC BY 4.0.",
         ":/samples/iris.csv"},
        {"wine", "Wine (178 analyses)",
         "Michele Forina and others, and Stefan Aeberhard; UCI Machine Learning Repository. CC BY 4.0.",
         ":/samples/wine.csv"},
        {"breast-cancer", "Breast cancer (569 biopsies)",
         "William Wolberg, Nick Street and Olvi Mangasarian; UCI Machine Learning Repository. CC BY 4.0.",
         ":/samples/breast-cancer.csv"},
    };
    return table;
}

const std::vector<Sample>& photographs() {
    (void)samples();
    static const std::vector<Sample> table{
        {"china", "A pagoda", "danielbuechele on Flickr. CC BY 2.0.", ":/samples/china.jpg"},
        {"flower", "A flower", "vultilion on Flickr. CC BY 2.0.", ":/samples/flower.jpg"},
    };
    return table;
}

} // namespace hebb
