#include <assert.h>

void widen(int (*from)[3], int (*to)[4]);
void narrow(short (*from)[4], short (*to)[3]);
int also_whole(int (*from)[3]);

int main(void) {
  int triples[8][3], wide[8][4];
  short quadruples[4][4], thin[4][3];
  for (int i = 0; i < 24; i++) triples[i / 3][i % 3] = 100 + i;
  for (int i = 0; i < 16; i++) quadruples[i / 4][i % 4] = 200 + i;
  widen(triples, wide);
  narrow(quadruples, thin);
  for (int i = 0; i < 8; i++)
    assert(wide[i][0] == triples[i][2] && wide[i][1] == triples[i][0] && wide[i][2] == 7 && wide[i][3] == triples[i][1]);
  for (int i = 0; i < 4; i++)
    assert(thin[i][0] == quadruples[i][3] && thin[i][1] == quadruples[i][1] && thin[i][2] == quadruples[i][3]);
  assert(also_whole(triples) == 107 + 102);
}
