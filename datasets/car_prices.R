# Derives car_prices.rds from the UCI Automobile data, which the randomForest package ships as imports85.
# Run from this folder: Rscript car_prices.R
data(imports85, package = "randomForest")

columns <- c(
  aspiration = "aspiration", doornumber = "numOfDoors", carbody = "bodyStyle", drivewheel = "driveWheels",
  enginelocation = "engineLocation", wheelbase = "wheelBase", carlength = "length", carwidth = "width",
  carheight = "height", curbweight = "curbWeight", enginetype = "engineType",
  cylindernumber = "numOfCylinders", enginesize = "engineSize", fuelsystem = "fuelSystem",
  boreratio = "bore", stroke = "stroke", compressionratio = "compressionRatio", horsepower = "horsepower",
  peakrpm = "peakRpm", citympg = "cityMpg", highwaympg = "highwayMpg", price = "price"
)
petrol <- subset(imports85, fuelType == "gas" & engineType != "rotor")
cars <- setNames(petrol[columns], names(columns))
cars <- cars[complete.cases(cars), ]
cars[] <- lapply(cars, function(x) if (is.factor(x)) as.character(x) else as.numeric(x))
rownames(cars) <- NULL

stopifnot(dim(cars) == c(174, 22))
saveRDS(cars, "car_prices.rds")
