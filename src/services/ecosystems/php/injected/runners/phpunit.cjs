// Asks PHPUnit for a JUnit report.
'use strict';
require('../../../injected/runners/wrapper.cjs').withReport('phpunit', '--log-junit');
