#pragma once
int isdigit(int character);
int isprint(int character);
