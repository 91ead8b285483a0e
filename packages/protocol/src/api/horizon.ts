export interface HorizonRoutes {}
