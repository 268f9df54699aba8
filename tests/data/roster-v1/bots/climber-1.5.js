module.exports = function move() {
  return 'up';
};
