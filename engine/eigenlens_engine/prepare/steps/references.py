"""What the steps cite in the methods text."""

REFERENCES = {
    "Aitchison, 1982": "Aitchison J (1982). The statistical analysis of compositional data. Journal of the Royal "
    "Statistical Society B 44, 139–177.",
    "Baek et al., 2015": "Baek SJ, Park A, Ahn YJ, Choo J (2015). Baseline correction using asymmetrically reweighted"
    " penalized least squares smoothing. Analyst 140, 250–257.",
    "Barnes, Dhanoa and Lister, 1989": "Barnes RJ, Dhanoa MS, Lister SJ (1989). Standard normal variate "
    "transformation and de-trending of near-infrared diffuse reflectance spectra. Applied Spectroscopy 43, 772–777.",
    "Bolstad et al., 2003": "Bolstad BM, Irizarry RA, Åstrand M, Speed TP (2003). A comparison of normalization "
    "methods for high density oligonucleotide array data based on variance and bias. Bioinformatics 19, 185–193.",
    "Broadhurst et al., 2018": "Broadhurst D, Goodacre R, Reinke SN, et al. (2018). Guidelines and considerations for"
    " the use of system suitability and quality control samples in mass spectrometry assays applied in untargeted "
    "clinical metabolomic studies. Metabolomics 14, 72.",
    "Dieterle et al., 2006": "Dieterle F, Ross A, Schlotterbeck G, Senn H (2006). Probabilistic quotient "
    "normalization as robust method to account for dilution of complex biological mixtures. Analytical Chemistry 78, "
    "4281–4290.",
    "Dunn et al., 2011": "Dunn WB, Broadhurst D, Begley P, et al. (2011). Procedures for large-scale metabolic "
    "profiling of serum and plasma using gas chromatography and liquid chromatography coupled to mass spectrometry. "
    "Nature Protocols 6, 1060–1083.",
    "Eilers and Boelens, 2005": "Eilers PHC, Boelens HFM (2005). Baseline correction with asymmetric least squares "
    "smoothing. Leiden University Medical Centre report.",
    "Erb, 2022": "Erb D (2022). pybaselines: a Python library of algorithms for the baseline correction of "
    "experimental data. doi:10.5281/zenodo.5608581.",
    "Geladi, MacDougall and Martens, 1985": "Geladi P, MacDougall D, Martens H (1985). Linearization and "
    "scatter-correction for near-infrared reflectance spectra of meat. Applied Spectroscopy 39, 491–500.",
    "Johnson, Li and Rabinovic, 2007": "Johnson WE, Li C, Rabinovic A (2007). Adjusting batch effects in microarray "
    "expression data using empirical Bayes methods. Biostatistics 8, 118–127.",
    "Legendre and Gallagher, 2001": "Legendre P, Gallagher ED (2001). Ecologically meaningful transformations for "
    "ordination of species data. Oecologia 129, 271–280.",
    "Lieber and Mahadevan-Jansen, 2003": "Lieber CA, Mahadevan-Jansen A (2003). Automated method for subtraction of "
    "fluorescence from biological Raman spectra. Applied Spectroscopy 57, 1363–1367.",
    "Martín-Fernández et al., 2003": "Martín-Fernández JA, Barceló-Vidal C, Pawlowsky-Glahn V (2003). Dealing with "
    "zeros and missing values in compositional data sets using nonparametric imputation. Mathematical Geology 35, "
    "253–278.",
    "Robinson and Oshlack, 2010": "Robinson MD, Oshlack A (2010). A scaling normalization method for differential "
    "expression analysis of RNA-seq data. Genome Biology 11, R25.",
    "Savitzky and Golay, 1964": "Savitzky A, Golay MJE (1964). Smoothing and differentiation of data by simplified "
    "least squares procedures. Analytical Chemistry 36, 1627–1639.",
    "Tyanova et al., 2016": "Tyanova S, Temu T, Sinitcyn P, et al. (2016). The Perseus computational platform for "
    "comprehensive analysis of (prote)omics data. Nature Methods 13, 731–740.",
}
