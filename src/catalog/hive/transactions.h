// The transactions of Hive 3 and 4.
#pragma once

#include <memory>
#include <string>

#include "catalog/hive/connection.h"
#include "catalog/transactions.h"

namespace recolumn::hive {

std::unique_ptr<Transactions> OpenTransactions(Server server, std::string database,
                                               std::string table);

}  // namespace recolumn::hive
