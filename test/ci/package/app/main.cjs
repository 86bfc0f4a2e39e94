const { report } = require('./report.cjs');

report(require('./library.cjs')).then((line) => console.log(line));
