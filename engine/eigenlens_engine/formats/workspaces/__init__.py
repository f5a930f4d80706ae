"""The binary files of R, MATLAB, SPSS and their like, whose libraries run in a process of their own."""
