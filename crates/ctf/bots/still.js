// A Tiltyard house sample that does nothing. A bot that ranks below it loses more by moving than it gains.

module.exports = () => 'stay';
