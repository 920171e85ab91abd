#include "app/command.h"

namespace hebb {

Command workbenchCommand() {
    return {.name = "hebbench", .run = [] {}};
}

} // namespace hebb
