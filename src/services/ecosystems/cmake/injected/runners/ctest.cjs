// Asks CTest for a JUnit report.
'use strict';
require('../../../injected/runners/wrapper.cjs').withReport('ctest', '--output-junit');
